/** More than the reader takes at once. Past it a folder is not walked any further. */
const MOST_FILES = 1000;

/** The files of a drop, with those in its folders under their paths. It must be called while the event lasts. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const dropped = [...items].map((item) => ({ file: item.getAsFile(), entry: item.webkitGetAsEntry() }));
  const files: File[] = [];
  for (const { file, entry } of dropped) {
    if (!entry?.isDirectory) {
      if (file) files.push(file);
      continue;
    }
    const before = files.length;
    for await (const inner of walk(entry as FileSystemDirectoryEntry))
      if (files.push(inner) > MOST_FILES)
        throw new Error(
          `${entry.name} holds over ${MOST_FILES} files. Drop only the ratings and their titles.`,
        );
    if (files.length === before) throw new Error(`The folder ${entry.name} holds no files.`);
  }
  return files;
}

async function* walk(folder: FileSystemDirectoryEntry, path = ''): AsyncGenerator<File> {
  const reader = folder.createReader();
  const more = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await more(); entries.length > 0; entries = await more())
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      if (entry.isDirectory) yield* walk(entry as FileSystemDirectoryEntry, `${path}${entry.name}/`);
      else {
        const file = await new Promise<File>((resolve, reject) =>
          (entry as FileSystemFileEntry).file(resolve, reject),
        );
        yield new File([file], path + entry.name);
      }
    }
}
