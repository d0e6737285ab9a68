// The little of protobuf's encoding that a digest needs. A library would triple the script that each page loads.

const enum WireType {
  Varint = 0,
  Delimited = 2,
}

export class Bytes {
  private buffer: Uint8Array;
  length = 0;

  constructor(capacity = 64) {
    this.buffer = new Uint8Array(capacity);
  }

  varint(value: number): this {
    if (this.length + 5 > this.buffer.length) this.grow(5);
    for (; value > 127; value >>>= 7) this.buffer[this.length++] = (value & 127) | 128;
    this.buffer[this.length++] = value;
    return this;
  }

  signed(value: number): this {
    return this.varint(((value << 1) ^ (value >> 31)) >>> 0);
  }

  append(bytes: Uint8Array): this {
    if (this.length + bytes.length > this.buffer.length) this.grow(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  number(field: number, value: number): this {
    return this.varint((field << 3) | WireType.Varint).varint(value);
  }

  /** What comes before `length` bytes of a string, a message or a packed list. */
  header(field: number, length: number): this {
    return this.varint((field << 3) | WireType.Delimited).varint(length);
  }

  delimited(field: number, bytes: Uint8Array): this {
    return this.header(field, bytes.length).append(bytes);
  }

  view(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private grow(more: number): void {
    const larger = new Uint8Array(2 * (this.length + more));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

export function base64(bytes: Uint8Array & { toBase64?: () => string }): string {
  if (bytes.toBase64) return bytes.toBase64();
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}
