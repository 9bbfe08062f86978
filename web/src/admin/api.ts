/** The types that the routes under `/admin` return. Times are in seconds since 1970, but a sample's is in milliseconds. */
import type { Role } from "../ui-events";

export interface Live {
  me: { id: number; name: string; role: Role };
  maps: string[];
  /** The base of links for players, or null if this page's own address will do. */
  playersUrl: string | null;
  instances: Running[];
  instance: number | null;
  sightings: Sighting[];
  samples: Sample[];
  failures: { map: string; text: string; count: number }[];
  saving: { trouble: string | null; unsavedRows: number };
  /** The cluster's nodes. The list is empty on a single server. */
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
  /** Null if the node does not answer. */
  instances: Running[] | null;
  /** Null if nothing is heard from the node through the broker. */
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
  /** The map that the player is in, or null if they are offline. */
  map: string | null;
  role: Role;
  seen: number;
  hasPassword: boolean;
  isVouchedFor: boolean;
  isInvited: boolean;
  /** The label of the invitation that they used. */
  invitation: string | null;
}

/** A page of the roster. */
export interface Found {
  present: number;
  found: number;
  players: Person[];
}

export type Keyed<Row> = [key: string, row: Row][];

export interface Records {
  reports: Keyed<Report>;
  sanctions: Sanction[];
  invitations: Invitation[];
  deeds: Keyed<{ time: number; by: string; action: string; target: string; detail: string }>;
  rules: Record<"closed" | "mustStayClosed" | "chatMuted" | "privateChatOff" | "hasVoice" | "voiceOff", boolean> & {
    words: string;
  };
  /** Null if the server saves nothing. */
  backups: Backups | null;
  /** Null if the server has no folder to take a new version from. */
  versions: Versions | null;
}

export interface Report {
  time: number;
  by: string;
  account: number;
  name: string;
  reason: string;
  quotes: { time: number; channel: string; text: string }[];
  /** The quotes of a report from the first release, which have no times. */
  lines: string[];
}

export interface ClosedReport {
  report: Report;
  time: number;
  by: string;
}

export interface Sanction {
  kind: "mute" | "ban";
  id: number;
  name: string;
  reason: string;
  until: number | null;
  address: string | null;
  /** How many browsers the sanction covers, with all their guests. */
  browsers: number;
  /** The other players whom the sanction has also caught, and those who have been freed from it. */
  also: { id: number; name: string }[];
  freed: { id: number; name: string }[];
}

export interface Invitation {
  key: string;
  label: string;
  usesLeft: number;
  used: number;
  ends: number;
  works: boolean;
}

export interface Backups {
  kept: number;
  count: number;
  newest: string | null;
  trouble: string | null;
}

export interface Versions {
  current: string;
  previous: string | null;
  /** How many instances are finishing on an earlier version. */
  outdated: number;
  differingNodes: number;
}

export interface Ground {
  side: number;
  /** The heights in decimetres, row by row from -Z. */
  heights: (number | null)[];
  /** One character for each height, which is 1 if that point is on a prop. */
  props: string;
  areas: { name: string; at: [number, number]; radius: number }[];
}

/** The JSON of a `StaffAction`, in `crates/server/accounts/src/moderation.rs`. */
export type StaffAction = { action: string } & Record<string, unknown>;
