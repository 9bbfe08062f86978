import { element, isolated, make } from "../hud/element";
import type { ClusterNode, Running } from "./api";
import { fill } from "./widgets";

export function showNodes(nodes: ClusterNode[]): void {
  element("nodes-card").hidden = nodes.length === 0;
  fill("nodes", nodes, (node) => {
    const { name, address, instances, figures } = node;
    const cells = [
      instances ? String(instances.reduce((sum, it) => sum + it.players, 0)) : "",
      instances ? listMaps(instances) : "",
      figures ? `${figures.tickP99Ms.toFixed(1)} ms` : "",
      figures ? `${Math.round(figures.sentBytes / 1000)} kB/s` : "",
    ];
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, isolated(name), " ", make("small", {}, address)),
      make("td", { className: instances && figures ? "" : "ailing" }, stateOf(node)),
      ...cells.map((text) => make("td", {}, isolated(text))),
    );
  });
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
