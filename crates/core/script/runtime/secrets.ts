/** A script never has a secret, only a text that stands for it. The server swaps the two as a request leaves. */
import { choice, secrecy } from "./checks";
import { catalogue } from "./native";

export function secret(name: string): string {
  // The mark is random, so that nothing that a player types can stand for a secret. It needs no escaping anywhere.
  secrecy.mark ??= `secret${crypto.randomUUID().replaceAll("-", "")}n`;
  return `${secrecy.mark}${choice(name, "secret", catalogue.secrets)}x`;
}

/** Pairs each text that may stand for a secret with that secret's name. */
export function secretsInUse(): [string, string][] {
  return secrecy.mark ? catalogue.secrets.map((name) => [secret(name), name]) : [];
}
