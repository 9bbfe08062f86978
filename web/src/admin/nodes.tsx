import type { JSX } from "preact";
import type { ClusterNode, Running } from "./api";
import type { AdminClient } from "./client";

export function NodesCard({ client }: { client: AdminClient }): JSX.Element {
  const nodes = client.live.value?.nodes ?? [];
  return (
    <section id="nodes-card" hidden={nodes.length === 0}>
      <h2>Cluster</h2>
      <table>
        <thead>
          <tr>
            <th>Node</th>
            <th>State</th>
            <th>Players</th>
            <th>Maps</th>
            <th>Tick, 99%</th>
            <th>Sent</th>
          </tr>
        </thead>
        <tbody id="nodes">
          {nodes.map((node) => (
            <NodeRow key={`${node.name} ${node.address}`} node={node} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function NodeRow({ node }: { node: ClusterNode }): JSX.Element {
  const { name, address, instances, figures } = node;
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi> <small>{address}</small>
      </th>
      <td class={instances && figures ? undefined : "ailing"}>{stateOf(node)}</td>
      <td>
        <bdi>{instances?.reduce((sum, it) => sum + it.players, 0)}</bdi>
      </td>
      <td>
        <bdi>{instances && listMaps(instances)}</bdi>
      </td>
      <td>
        <bdi>{figures && `${figures.tickP99Ms.toFixed(1)} ms`}</bdi>
      </td>
      <td>
        <bdi>{figures && `${Math.round(figures.sentBytes / 1000)} kB/s`}</bdi>
      </td>
    </tr>
  );
}

function stateOf({ instances, figures, isDraining, isThisOne }: ClusterNode): string {
  if (!instances) return "Not answering";
  if (isDraining) return "Draining";
  if (isThisOne) return "Serving this page";
  return figures ? "Running" : "Not heard through NATS";
}

function listMaps(instances: Running[]): string {
  const counts = new Map<string, number>();
  for (const { map } of instances) counts.set(map, (counts.get(map) ?? 0) + 1);
  return [...counts].map(([map, count]) => (count === 1 ? map : `${map} ×${count}`)).join(", ");
}
