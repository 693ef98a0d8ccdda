/** All that the user has done. It is stored in the browser at each change, so that a reload loses nothing. */

import type { Cut, Draft, Subject } from "./protocol";
import { newDraft } from "./wizard/wizard";

export interface LoadOptions {
  initial?: string;
  definitions?: string;
  off?: string;
  process?: string;
  compact?: boolean;
  synchronous?: boolean;
}

/** A file, with what has been asked about it. */
export interface Sheet {
  name: string;
  text: string;
  /** As it was last opened or saved. */
  saved: string;
  requirements: string;
  savedRequirements: string;
  options: LoadOptions;
  witness: boolean;
  draft: Draft;
  /** What to find the causes of. */
  subject: Subject;
  colouring: string;
  depth?: number;
  cuts: Cut[];
  choices: number[];
}

interface State {
  sheets: Sheet[];
  current: string;
  view: string;
  /** The editor's share of the width. */
  split: number;
  theme?: "light" | "dark";
}

const key = "quia workbench 1";

/** Each tab has its own copy, and a new tab starts from the latest. */
function stores(): Storage[] {
  return [sessionStorage, localStorage];
}

function restored(): Partial<State> {
  try {
    const stored = stores().map((store) => store.getItem(key));
    return JSON.parse(stored.find(Boolean) ?? "{}") as Partial<State>;
  } catch {
    return {};
  }
}

export function extensionOf(name: string): string {
  return /\.([^.]*)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

export class Workspace {
  readonly state: State = { sheets: [], current: "", view: "Check", split: 0.4, ...restored() };
  /** The files that the server can write. */
  readonly onDisk = new Set<string>();
  /** False while the browser has no room for the work. */
  isKept = true;

  constructor() {
    this.state.sheets = this.state.sheets.map((sheet) => Object.assign({ saved: sheet.text }, sheet));
  }

  keep(): void {
    try {
      // An unchanged text is stored once.
      const text = JSON.stringify(this.state, function (this: Partial<Sheet>, name, value: unknown) {
        return name === "saved" && value === this.text ? undefined : value;
      });
      for (const store of stores()) store.setItem(key, text);
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }

  find(name: string): Sheet | undefined {
    return this.state.sheets.find((sheet) => sheet.name === name);
  }

  /** If another text has this name, both are kept, unless the old one is safe elsewhere. */
  open(name: string, text: string, extras: Partial<Sheet> = {}, isFromDisk = false): Sheet {
    const old = this.find(name);
    if (old?.saved === text) return old;
    if (!isFromDisk && this.onDisk.has(name)) return this.open(this.freeName(name), text, extras);
    if (old && old.text !== old.saved && old.text !== text)
      this.state.sheets.push({ ...structuredClone(old), name: this.freeName(name) });
    if (old) {
      // It is a new sheet, so that no editor goes on showing the old text.
      const renewed = { ...old, text, saved: text };
      this.state.sheets[this.state.sheets.indexOf(old)] = renewed;
      return renewed;
    }
    const requirements = extras.requirements ?? "";
    const sheet: Sheet = {
      ...{ name, text, saved: text, requirements, savedRequirements: requirements, options: {}, witness: false },
      ...{ draft: newDraft(), subject: {}, colouring: "", cuts: [], choices: [], ...structuredClone(extras) },
    };
    this.state.sheets.push(sheet);
    return sheet;
  }

  freeName(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.find(name) ?? this.onDisk.has(name); ++number)
      name = wanted.replace(/(\.[^.]*)?$/, `-${number}$1`);
    return name;
  }

  /** A sheet as a request carries it, with the open files that it names. */
  modelOf(sheet: Sheet): object {
    const needed = new Set([sheet]);
    for (const user of needed)
      for (const other of this.state.sheets) if (user.text.includes(other.name)) needed.add(other);
    needed.delete(sheet);
    const items = (list = "") => list.split(",").flatMap((item) => item.trim() || []);
    const definition = (item: string) => {
      const [name = "", ...value] = item.split("=");
      return [name.trim(), value.join("=").trim() || "1"];
    };
    return {
      ...sheet.options,
      name: sheet.name,
      text: sheet.text,
      files: Object.fromEntries([...needed].map((other) => [other.name, other.text])),
      definitions: items(sheet.options.definitions).map(definition),
      off: items(sheet.options.off),
    };
  }
}
