import {
  CanvasTexture,
  Color,
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  ShaderMaterial,
  Sprite,
  SpriteMaterial,
  SRGBColorSpace,
  type Vector3,
} from "three";
import type { PortalInfo } from "../scene";
import { t } from "../words/words";

const HEIGHT = 3;
/** The column reaches below its floor, so that it meets sloping ground. */
const FOOTING = 0.4;
const NEAREST_METRES = 3.5;
/** A sign grows with its distance, so that it can be read from afar. */
const SIGN = { width: 3.2, height: 0.6, fromMetres: 8, mostGrowth: 5 };

const VERTEX_SHADER = `
varying vec2 around;
void main() {
  around = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT_SHADER = `
uniform vec3 colour;
uniform float time;
varying vec2 around;
void main() {
  float turn = around.x * 6.2832;
  float flames = 0.5 + 0.25 * sin(turn * 7.0 + time * 1.7 + around.y * 5.0) + 0.25 * sin(turn * 11.0 - time * 2.3);
  float glow = pow(max(1.0 - around.y, 0.0), 1.2 + 1.6 * flames);
  gl_FragColor = vec4(mix(colour, vec3(1.0), glow * glow * 0.6), min(glow * 1.15, 0.85));
  #include <colorspace_fragment>
}`;

/** A column of light with a sign over it, for each portal that is drawn. */
export class Portals {
  readonly group = new Group();
  private readonly time = { value: 0 };

  constructor(portals: PortalInfo[]) {
    for (const { at, radius, sign } of portals) {
      if (!sign) continue;
      const material = new ShaderMaterial({
        uniforms: { colour: { value: new Color(sign[1]) }, time: this.time },
        vertexShader: VERTEX_SHADER,
        fragmentShader: FRAGMENT_SHADER,
        ...{ transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true },
      });
      const column = new Mesh(new CylinderGeometry(radius, radius, HEIGHT + FOOTING, 32, 1, true), material);
      column.position.set(at[0], at[1] + (HEIGHT - FOOTING) / 2, at[2]);
      if (sign[0]) column.add(signpost(t(sign[0])).translateY(HEIGHT / 2));
      this.group.add(column);
    }
  }

  update(eye: Vector3, seconds: number): void {
    // A column very near the camera is hidden, since just after arriving the camera is often right behind the portal back.
    for (let index = 0; index < this.group.children.length; index++) {
      const column = this.group.children[index];
      const metres = column.position.distanceTo(eye);
      column.visible = metres > NEAREST_METRES;
      const growth = Math.min(Math.max(metres / SIGN.fromMetres, 1), SIGN.mostGrowth);
      column.children[0]?.scale.set(SIGN.width * growth, SIGN.height * growth, 1);
    }
    this.time.value = (this.time.value + seconds) % (20 * Math.PI);
  }
}

function signpost(text: string): Sprite {
  const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 96 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(pen, {
    font: `700 54px ${getComputedStyle(document.body).fontFamily}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  const width = Math.min(pen.measureText(text).width, 450);
  pen.roundRect(228 - width / 2, 6, width + 56, 84, 42);
  pen.fillStyle = "rgb(30 26 20 / 70%)";
  pen.fill();
  pen.fillStyle = "white";
  pen.fillText(text, 256, 50, width);
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
  const sprite = new Sprite(new SpriteMaterial({ map, depthWrite: false }));
  sprite.center.y = 0;
  return sprite;
}
