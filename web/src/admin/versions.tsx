import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Versions } from "./api";
import type { AdminClient } from "./client";

export function VersionsCard({ client, versions }: { client: AdminClient; versions?: Versions | null }): JSX.Element {
  const isWorking = useSignal(false);
  const restartsMatches = useSignal(false);
  const outcome = useSignal({ text: "", isError: false });
  // An error is out of date once someone has updated from elsewhere.
  useEffect(() => {
    if (outcome.value.isError) outcome.value = { text: "", isError: false };
  }, [versions?.current]);
  // It does not go through `client.run`, which would keep the staff from moderating while a large world loads.
  const update = async (goesBack: boolean): Promise<void> => {
    [isWorking.value, outcome.value] = [true, { text: "Checking…", isError: false }];
    outcome.value = await client
      .ask<{ answer: string }>("update", { goesBack, restartsMatches: restartsMatches.value })
      .then(
        ({ answer }) => ({ text: answer, isError: false }),
        (error: Error) => ({ text: error.message, isError: true }),
      );
    await client.onChange().catch(() => {});
    isWorking.value = false;
  };
  return (
    <section id="versions-card" hidden={!versions || !client.isOwner.value}>
      <h2>Update the world</h2>
      <p id="versions">{versions && describe(versions)}</p>
      <small>Put the new files in the world's folder on the server first. A version with errors changes nothing.</small>
      <div class="row">
        <button type="button" disabled={isWorking.value} onClick={() => update(false)}>
          Update from the folder
        </button>
        <button
          type="button"
          class="quiet"
          disabled={isWorking.value || !versions?.previous}
          onClick={() => update(true)}
        >
          Go back one version
        </button>
      </div>
      <label>
        <input
          type="checkbox"
          onChange={({ currentTarget }) => Object.assign(restartsMatches, { value: currentTarget.checked })}
        />{" "}
        Restart the matches in progress too
      </label>
      <output class={outcome.value.isError ? "wrong" : undefined}>{outcome.value.text}</output>
    </section>
  );
}

function describe({ current, outdated, differingNodes }: Versions): string {
  return [
    `It is at version ${current}.`,
    outdated > 0 && `${outdated === 1 ? "One match is" : `${outdated} matches are`} finishing on an earlier one.`,
    differingNodes > 0 && `${differingNodes === 1 ? "One node has" : `${differingNodes} nodes have`} another.`,
  ]
    .filter(Boolean)
    .join(" ");
}
