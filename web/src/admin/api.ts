/** What the routes under `/admin` give. Times are in seconds since 1970, but a sample's is in milliseconds. */
import type { Role } from "../cues";

export interface Live {
  me: { id: number; name: string; role: Role };
  maps: string[];
  needsInvitation: boolean;
  instances: Running[];
  instance: number | null;
  sightings: Sighting[];
  samples: Sample[];
  failures: { map: string; text: string; count: number }[];
  saving: { trouble: string | null; unsavedRows: number };
  /** Empty unless it is a cluster. */
  nodes: ClusterNode[];
}

export interface Running {
  number: number;
  map: string;
  players: number;
}

export interface ClusterNode {
  name: string;
  address: string;
  isThisOne: boolean;
  isDraining: boolean;
  /** Null if it does not answer. */
  instances: Running[] | null;
  /** Null if it is not heard through the broker. */
  figures: Sample | null;
}

export type Sighting = [id: number, name: string, x: number, z: number, yaw: number];

export interface Sample {
  time: number;
  players: number;
  tickMeanMs: number;
  tickP99Ms: number;
  sentBytes: number;
  inputs: number;
}

export interface Person {
  id: number;
  name: string;
  /** Null if they are away. */
  map: string | null;
  role: Role;
}

type Keyed<Row> = [key: string, row: Row][];

export interface Records {
  total: number;
  players: Person[];
  reports: Keyed<{ time: number; by: string; account: number; name: string; reason: string; lines: string[] }>;
  sanctions: Keyed<{ account: number; name: string; reason: string; until: number | null; address: string | null }>;
  invitations: Keyed<{ uses_left: number; expires: number }>;
  deeds: Keyed<{ time: number; by: string; action: string; target: string; detail: string }>;
}

export interface Ground {
  side: number;
  /** In decimetres, row by row from -Z. */
  heights: (number | null)[];
  /** A 1 for each that is on a prop. */
  props: string;
  areas: { name: string; at: [number, number]; radius: number }[];
}

/** Gives an order, and shows the answer. Resolves to that, or to undefined if it was refused. */
export type Act = (order: { action: string } & Record<string, unknown>) => Promise<string | undefined>;
