import { Downloads } from "../downloads";
import type { LightInfo } from "../scene";
import { loadModel, type Model } from "../view/models";
import { SECRET } from "./connection";
import type { Project } from "./project";

export const KINDS_OF_FILE = {
  models: /(\.(glb|gltf|vrm|fbx|obj|babylon|skin)|_ske\.json)$/i,
  pictures: /\.(png|jpe?g|webp)$/i,
  sounds: /\.(wav|mp3|ogg|opus|flac|m4a)$/i,
  videos: /\.(mp4|webm)$/i,
  scripts: /\.(ts|js|mjs|css)$/i,
};

export interface ModelFacts {
  height: number;
  hiddenNodes: number[];
  isHumanoid: boolean;
  clips: string[];
  /** In degrees. */
  facing: number;
  idle: number | null;
  lights: LightInfo[];
}

/** A file's name without its folder and its ending. */
export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\.[^.]*$/, "");
}

/** The world's own files, which only the editor's secret opens. */
export class Files {
  private readonly fetched = new Map<string, Promise<Blob>>();
  private readonly urls = new Map<string, Promise<string>>();
  private index: { of: unknown; paths: Map<string, string> } | undefined;

  constructor(private readonly project: Project) {}

  list(kind: keyof typeof KINDS_OF_FILE): string[] {
    return Object.keys(this.project.files.value).filter((file) => KINDS_OF_FILE[kind].test(file));
  }

  /** Finds a file as the loader does: beside the file that names it, and then from the top, in any letter case. */
  find(from: string, written: unknown): string | undefined {
    if (typeof written !== "string") return undefined;
    const files = this.project.files.peek();
    const fold = (path: string): string => path.normalize("NFKC").toLowerCase();
    if (this.index?.of !== files)
      this.index = { of: files, paths: new Map(Object.keys(files).map((it) => [fold(it), it])) };
    for (const start of [from.replace(/[^/]*$/, ""), ""]) {
      const steps: string[] = [];
      for (const step of (start + written.trim()).split(/[/\\]/)) {
        if (step === "..") steps.pop();
        else if (step !== "" && step !== ".") steps.push(step);
      }
      const found = steps.join("/") in files ? steps.join("/") : this.index.paths.get(fold(steps.join("/")));
      if (found) return found;
    }
    return undefined;
  }

  /** It differs for each version of a file. */
  version(path: string): string {
    return `${path} ${this.project.files.peek()[path]}`;
  }

  /** Returns a name that no file has, by numbering the one that is wanted. */
  unused(start: string, ending: string): string {
    let path = start + ending;
    for (let number = 2; this.find("", path); number++) path = `${start}-${number}${ending}`;
    return path;
  }

  async fetch(route: "file" | "model", query: Record<string, string>, options?: RequestInit): Promise<Response> {
    const headers = { authorization: `Bearer ${SECRET}` };
    const response = await fetch(`edit/${route}?${new URLSearchParams(query)}`, { headers, ...options });
    if (!response.ok) throw new Error(await response.text(), { cause: response.status });
    return response;
  }

  url(path: string): Promise<string> {
    const key = this.version(path);
    if (!this.urls.has(key)) this.urls.set(key, this.blob("file", path).then(URL.createObjectURL));
    return this.urls.get(key) as Promise<string>;
  }

  /** Each call gives a copy of its own. */
  async model(path: string): Promise<{ model: Model; facts: ModelFacts }> {
    const blob = await this.blob("model", path);
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const split = bytes.indexOf(10);
    const facts: ModelFacts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
    const url = URL.createObjectURL(blob.slice(split + 1));
    const model = await loadModel(url, facts.hiddenNodes, new Downloads(() => {})).finally(() =>
      URL.revokeObjectURL(url),
    );
    return { model, facts };
  }

  private blob(route: "file" | "model", path: string): Promise<Blob> {
    const key = `${route} ${this.version(path)}`;
    const blob = this.fetched.get(key) ?? this.fetch(route, { path }).then((response) => response.blob());
    this.fetched.set(key, blob);
    blob.catch(() => this.fetched.delete(key));
    return blob;
  }
}
