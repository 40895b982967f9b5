// Written from page/messages.py, by `python -m tests.message_types`.

declare namespace Messages {
  interface Open {
    kind: "open";
  }
  interface Edit {
    name: string;
    text: string;
    kind: "edit";
  }
  interface File {
    use: "data" | "path" | "lesson";
    contents: string;
    kind: "file";
  }
  interface Restore {
    files: Record<string, string>;
    kind: "restore";
  }
  interface Tile {
    number: number;
    kind: "tile";
  }
  interface Ahead {
    name: string;
    texts: Array<string>;
    kind: "ahead";
  }
  interface Commit {
    kind: "commit";
  }
  interface Download {
    format: "csv" | "py" | "html" | "lesson-html" | "lesson";
    kind: "download";
  }
  interface Picture {
    width: number;
    height: number;
    step: number;
    format: "png" | "svg";
    kind: "picture";
  }
  interface Animation {
    backdrop: string;
    frames: Array<string>;
    kind: "animation";
  }
  interface Browser {
    languages: Array<string>;
    address: string;
    listens: boolean;
  }
  interface Request {
    link: string;
    asks: Array<Open | Edit | File | Restore | Tile | Ahead | Commit | Download | Picture | Animation>;
    have: Array<string>;
    dialog: string;
    browser: Browser;
    number: number;
    kind: "request";
  }
  interface Piece {
    text: string;
    at: number;
    of: number;
    browser: Browser;
    number: number;
    kind: "piece";
  }
  interface Attachment {
    name: string;
    base64: string;
  }
  interface Parts {
    number: number;
    link: string;
    errors: Array<string>;
    place: [number, number] | null;
    keys: Record<string, string>;
    keep: Record<string, string | boolean>;
    ahead: Record<string, Record<string, any>>;
    download: Attachment | null;
    picture: Record<string, any> | null;
    pause: number;
    bodies: Record<string, any>;
    kind: "parts";
  }
  interface NextPiece {
    number: number;
    at: number;
    kind: "next-piece";
  }
  interface FilesWanted {
    number: number;
    kind: "files-wanted";
  }
  interface Refusal {
    number: number;
    reason: string;
    kind: "refusal";
  }
  type Ask = Open | Edit | File | Restore | Tile | Ahead | Commit | Download | Picture | Animation;
  type Message = Request | Piece;
  type Reply = Parts | NextPiece | FilesWanted | Refusal;
}
