// A Server Component. A real shop would read the customer's orders from its database here.
import { CovarecList } from 'covarec/react';

export default function Home() {
  return (
    <main>
      <h1>Picked for you</h1>
      <p>For a simulated customer who bought a coffee dripper and paper filters. Click an item to add it.</p>
      <CovarecList model="/shop.covarec" history={['COF-108', 'COF-112']} count={6} remember>
        <p>Our recommendations will appear here.</p>
      </CovarecList>
    </main>
  );
}
