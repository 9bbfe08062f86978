// This runs in each player's browser, and only decorates: a snowball in your hand, and falling snow.
import type { Page } from "holm/client";

export default function (page: Page): void {
  const { THREE, scene, camera } = page;
  if (!scene) return; // With ?quality=none, nothing is drawn.

  const look = new THREE.MeshLambertMaterial({ color: "#e4edff", emissive: "#4a5262", flatShading: true });
  const ball = new THREE.Mesh(new THREE.IcosahedronGeometry(0.055, 2), look);

  // Flakes fill a 30 m cube round the camera. Those that leave by one face come back by the opposite one.
  const places = Float32Array.from({ length: 3 * 2500 }, () => Math.random() * 30);
  const flakes = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(places, 3));
  const snow = new THREE.Points(flakes, new THREE.PointsMaterial({ size: 0.1, map: dot(page), alphaTest: 0.5 }));
  snow.frustumCulled = false;
  scene.add(ball, snow);

  let [held, lowered] = [0, 0];
  page.onFrame((seconds) => {
    // After a throw, the next snowball rises from below the screen.
    const ammo = page.me()?.health ? (page.me()?.fields.ammo ?? 0) : 0;
    lowered = ammo < held || ammo === 0 ? 1 : Math.max(0, lowered - seconds * 3);
    held = ammo;
    camera.localToWorld(ball.position.set(0.14 * camera.aspect, -0.2 - lowered * 0.4, -0.5));
    ball.quaternion.copy(camera.quaternion);

    for (let i = 0; i < places.length; i++) {
      const corner = camera.position.getComponent(i % 3) - 15;
      const drift = i % 3 === 1 ? -1.5 : 0.4;
      places[i] = corner + THREE.MathUtils.euclideanModulo(places[i] + drift * seconds - corner, 30);
    }
    flakes.attributes.position.needsUpdate = true;
  });
}

/** A white disc. Without a texture, points are square. */
function dot({ THREE }: Page): unknown {
  const pen = new OffscreenCanvas(32, 32).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = "white";
  pen.arc(16, 16, 15, 0, 2 * Math.PI);
  pen.fill();
  return new THREE.CanvasTexture(pen.canvas);
}
