//! The world of the `physics` workload.

/// A run is not valid if fewer bodies than this are awake at its end. There are a few more, since one that is wedged may sleep.
pub(super) const LEAST_AWAKE: u64 = 1000;
pub(super) const AREA_METRES: f64 = 500.0;

pub(super) const WORLD: &str = "[kinds]
kart = { vehicle = {} }
wall = { solid = true, size = [3, 2, 0.4] }
post = { solid = 'cylinder', size = [0.8, 3, 0.8] }
ramp = { solid = 'wedge', size = [3, 0.8, 4] }
door = { solid = true, size = [3, 2, 0.2] }
ball = { body = { radius = 0.4, bounce = 0.7 } }
crate = { body = { size = 1 } }";

pub(super) const SPAWNS: [(&str, usize); 6] =
    [("wall", 5900), ("post", 2000), ("ramp", 2000), ("door", 100), ("ball", 510), ("crate", 510)];

/// Every other player drives, and is turned round when they are stuck. Each body is knocked once a second, so none sleeps, and the
/// doors never stop gliding.
pub(super) const SCRIPT: &str = "import { every, map, vec } from 'holm';
const bodies = [...map.entities('ball'), ...map.entities('crate')];
let [joined, next] = [0, 0];
map.onJoin((player) => {
  if (joined++ % 2) return;
  const kart = map.spawn('kart', player);
  player.board(kart);
  every(1, () => Math.hypot(...kart.velocity) < 2 && (kart.yaw += 140));
});
every(0, () => {
  for (let count = 0; count < 17; count++) {
    bodies[next++ % bodies.length].knock(vec.add(vec.scale(vec.ahead(Math.random() * 360), 3), [0, 3, 0]));
  }
});
map.onCollide('ball', () => {});
map.entities('door').forEach(async (door) => {
  const shut = door.position;
  while (await door.moveTo(vec.add(shut, [0, 2, 0]), { seconds: 1 + Math.random() })) await door.moveTo(shut);
});";
