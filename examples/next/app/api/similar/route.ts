// GET /api/similar?item=COF-108: the same model on the server, in Next.js's default runtime, which is Node.
import { CovarecError, loadModel, type Model } from 'covarec';

let model: Model | undefined;

export async function GET(request: Request): Promise<Response> {
  model ??= await loadModel('public/shop.covarec');
  try {
    return Response.json(await model.similarItems(new URL(request.url).searchParams.get('item') ?? ''));
  } catch (error) {
    if (!(error instanceof CovarecError && error.code === 'UNKNOWN_ITEM')) throw error;
    return Response.json({ error: error.message }, { status: 404 });
  }
}
