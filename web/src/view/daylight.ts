import { Color, MathUtils, Vector3 } from "three";
import type { SkyInfo } from "../scene";

const { smoothstep } = MathUtils;
const NIGHT = { zenith: new Color("#070d24"), horizon: new Color("#1a2a4e"), light: new Color("#9db8ff") };
const DUSK = { zenith: new Color("#4a5c9e"), horizon: new Color("#f5a56e"), light: new Color("#ff9a4e") };
const NIGHT_SKYLIGHT = new Color("#5670b4");
/** A lower light would throw shadows too long for the shadow map. */
const LOWEST_LIGHT = 0.16;

/** The colours and directions of the hour. Shaders hold these very objects as their uniforms. */
export class Daylight {
  readonly zenith = new Color();
  readonly horizon = new Color();
  readonly skylight = new Color();
  readonly toSun = new Vector3();
  /** The main light, which is the sun by day and the moon by night. */
  readonly light = new Color();
  readonly toLight = new Vector3();
  readonly strength = { value: 1 };
  /** From 0 by day to 1 at night. */
  readonly night = { value: 0 };
  /** What a white, level surface looks like, for shaders that do no lighting. */
  readonly white = new Color();
  private readonly day: typeof NIGHT;

  constructor(private readonly info: SkyInfo) {
    this.day = {
      zenith: new Color(info.colour),
      horizon: new Color(info.horizonColour),
      light: new Color(info.sunColour),
    };
    this.setHour(12);
  }

  /** At noon the sun stands where the map says. The moon is always opposite. */
  setHour(hour: number): void {
    const { toSun, toLight, day } = this;
    // Straight overhead, the shadow camera would have no "up".
    const [turn, noon] = [((hour - 12) * Math.PI) / 12, Math.min(this.info.sunElevation, Math.PI / 2 - 0.01)];
    const [ahead, aside, yaw] = [Math.cos(turn) * Math.cos(noon), Math.sin(turn), this.info.sunYaw];
    toSun.set(
      ahead * Math.sin(yaw) - aside * Math.cos(yaw),
      Math.cos(turn) * Math.sin(noon),
      ahead * Math.cos(yaw) + aside * Math.sin(yaw),
    );
    const height = Math.cos(turn);
    const [risen, night] = [smoothstep(height, 0.02, 0.38), 1 - smoothstep(height, -0.24, 0.02)];
    this.night.value = night;
    this.zenith.lerpColors(DUSK.zenith, day.zenith, risen).lerp(NIGHT.zenith, night);
    this.horizon.lerpColors(DUSK.horizon, day.horizon, risen).lerp(NIGHT.horizon, night);
    this.skylight.lerpColors(this.zenith, this.horizon, 0.8).lerp(NIGHT_SKYLIGHT, night);

    // One light fades out before the other fades in, so no shadow jumps.
    const isMoon = height < -0.08;
    this.strength.value = isMoon ? 0.36 * smoothstep(-height, 0.08, 0.25) : smoothstep(height, -0.08, 0.12);
    if (isMoon) this.light.copy(NIGHT.light);
    else this.light.lerpColors(DUSK.light, day.light, risen);
    toLight.copy(toSun).multiplyScalar(isMoon ? -1 : 1);
    toLight.setY(Math.max(toLight.y, Math.min(LOWEST_LIGHT, Math.sin(noon)))).normalize();
    this.white.copy(this.light).multiplyScalar(this.strength.value * 0.9 * Math.max(toLight.y, 0.4));
    this.white.add(this.skylight).multiplyScalar(0.66);
  }
}
