// What a client may ask of the script in one document, and what it answers. All of it survives JSON,
// except the elements that a driver passes in and out as handles.

/** Names one capture of one document. */
export type Version = string;

/**
 * A visible frame: the row of its element, a number that stays with that element, and its document's version if
 * that is known from here to be unchanged.
 */
export type FrameEntry = [row: number, id: number, unchanged: Version];

export interface Captured {
  version: Version;
  url: string;
  /** Base64 of a DigestPatch. Absent when the version is the one that the client holds. */
  patch?: string;
  /** The patch applies to no bytes, not to the version that the client holds. */
  whole?: boolean;
  frames: FrameEntry[];
  /** The paths that were expected, with their rows in this version, if they all hold. */
  paths?: Path[];
  confirmed?: Confirmed;
}

export interface Step {
  selector: string;
  row: number;
  guard: string;
}

/** The shadow hosts to go through in one document, and then an element. */
export type Path = Step[];

export interface Confirmed {
  /** Why a path no longer leads to the element that was resolved. */
  fault?: string;
  /** For each path, a Playwright selector with the guards built in. */
  locators?: string[];
  /** For each path, its element, if elements were asked for. */
  elements?: Element[];
}

/** When the trap stopped a click, or "" if it did not. */
export type Sprung = "" | "before the press" | "after the press";

export interface Operations {
  /** `fresh` looks again even if no change was noticed. `expected` spares a call to `confirm` if the answer stays. */
  capture(known: Version, fresh: boolean, expected: Path[], withElements: boolean, description: string): Captured;
  /** The latest version, if the document is unchanged since and has no frames of its own; otherwise "". */
  unchanged(description: string): Version;
  confirm(version: Version, paths: Path[], withElements: boolean): Confirmed;
  elementAt(version: Version, row: number): Element | null;
  /** Where an element is in the latest capture. The row is -1 if it is not there. */
  addressOf(element: Element): { version: Version; row: number };
  /** Whether an element that was confirmed earlier is still the one that its path describes. */
  holds(element: Element, path: Path): boolean;
  /** Scrolls the element into view, and tells whether a click on its middle would reach it. */
  reach(element: Element): boolean;
  /** Whether it is a checkbox or a radio whose own label would take that click. */
  isUnderLabel(element: Element): boolean;
  /** Until `disarm`, stops the next click unless it goes to the element that the path then describes. */
  arm(path: Path, milliseconds: number): void;
  disarm(): Sprung;
  /** Why the form of this element cannot be submitted, or "". */
  submitFault(element: Element): string;
  submit(element: Element): void;
  /** Paints over the fields, their mirrors and the frames in `unseenFrames` (rows), until `unmask`. */
  mask(version: Version, unseenFrames: number[]): void;
  unmask(): void;
}
