// Opened files that are too large for a link, kept in the browser's database so that a reload finds them.

const DATABASE = "agentboard";
const TABLE = "files";
/** Older files make way for newer ones. */
const MOST_FILES = 8;

type StoredFile = { key: string; content: Blob; time: number };

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openTable(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const request = indexedDB.open(DATABASE);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "key" });
  return (await resultOf(request)).transaction(TABLE, mode).objectStore(TABLE);
}

/** Returns whether the browser has taken the file. */
export async function storeFile(key: string, bytes: ArrayBuffer): Promise<boolean> {
  try {
    const table = await openTable("readwrite");
    const others = (await resultOf<StoredFile[]>(table.getAll())).filter((file) => file.key !== key);
    for (const old of others.sort((a, b) => b.time - a.time).slice(MOST_FILES - 1)) {
      table.delete(old.key);
    }
    table.put({ key, content: new Blob([bytes]), time: Date.now() } satisfies StoredFile);
    return await new Promise((resolve) => {
      table.transaction.oncomplete = () => resolve(true);
      table.transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}

export async function storedFile(key: string): Promise<Uint8Array | undefined> {
  try {
    const file = await resultOf<StoredFile | undefined>((await openTable("readonly")).get(key));
    return file && new Uint8Array(await file.content.arrayBuffer());
  } catch {
    return undefined;
  }
}
