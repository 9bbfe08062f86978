// The computer's keepers and strikers. Only players kick by running into the ball, so these kick by script.
import { type Entity, map, type Vector, vec } from "holm";
import { GOAL_LINE } from "./rules";
import { teamOf } from "./teams";

const REACH = 1.1;
/** The pause after each kick of the striker's, which is a player's chance to get past. */
const REST_SECONDS = 1;
let restsUntil = 0;

/** A keeper shuffles along the goal line to face the ball, and clears it towards a wing. */
export function keepGoal(keeper: Entity<"keeper">, ball: Entity): void {
  const { ahead } = teamOf(keeper);
  const [, , z] = ball.position;
  const post: Vector = [-ahead * (GOAL_LINE - 1), 0, Math.max(-2, Math.min(z * 0.6, 2))];
  if (keeper.distanceTo(post) > 0.6) keeper.walkTo(post);
  else keeper.lookAt(ball);
  if (keeper.distanceTo(ball) > REACH) return;
  keeper.play("Throw", { upperBody: true });
  kick(ball, [0, 0, z < 0 ? -11 : 11], 15);
}

/** A striker gets behind the ball, dribbles it up the pitch, and shoots from near the goal. Returns whether it kicked. */
export function attack(striker: Entity<"striker">, ball: Entity): boolean {
  const goal: Vector = [teamOf(striker).ahead * GOAL_LINE, 0, 0];
  const [x, , z] = vec.add(ball.position, vec.scale(vec.direction(goal, ball.position), 0.5));
  striker.walkTo([x, z]);
  if (map.time < restsUntil || striker.distanceTo(ball) > REACH) return false;
  restsUntil = map.time + REST_SECONDS;
  kick(ball, vec.add(goal, [0, 0, Math.random() * 9 - 4.5]), ball.distanceTo(goal) < 11 ? 17 : 7);
  return true;
}

function kick(ball: Entity, towards: Vector, speed: number): void {
  const velocity = vec.add(vec.scale(vec.direction(ball.position, towards), speed), [0, speed / 6, 0]);
  ball.knock(vec.sub(velocity, ball.velocity));
  map.sound("kick", { at: ball, volume: speed / 15 });
}
