import { signal } from "@preact/signals";
import type { Found, Person } from "./api";
import type { AdminClient } from "./client";

/** The player whom staff have chosen, in the roster, on the map or from a report. */
export class Selection {
  readonly id = signal<number>();
  /** While a new choice is fetched, this is still the previous player. */
  readonly person = signal<Person>();
  readonly isLoading = signal(false);
  /** Counts the choices, since each starts with empty forms even if it is of the same player. */
  readonly serial = signal(0);
  /** The player whom the next press on the map will teleport. */
  readonly teleporting = signal<Person>();

  constructor(private readonly client: AdminClient) {}

  choose(id: number): Promise<void> {
    this.id.value = id;
    this.isLoading.value = true;
    this.serial.value++;
    return this.refresh();
  }

  clear(): void {
    this.id.value = undefined;
    this.person.value = undefined;
  }

  async refresh(): Promise<void> {
    const id = this.id.value;
    if (id === undefined) return;
    const [person] = (await this.client.ask<Found>(`roster?id=${id}`)).players;
    if (id !== this.id.value) return;
    if (!person) return this.clear();
    this.person.value = person;
    this.isLoading.value = false;
  }
}
