import { expect, test } from "holm/test";

test("the guest sign names the last three to sign, once each", async (world) => {
  const ann = await world.join("Ann");
  const others = [await world.join("Bo"), await world.join("Cy"), await world.join("Di")];
  for (const guest of [ann, ...others, others[1]]) {
    await guest.walkTo([-5.3, 0, 5.5]);
    await guest.interact();
  }
  expect(ann.screen.signs.guests).toBe("Lately here: Cy, Di, Bo");
});

test("the button pauses the film for everyone, and plays it again", async (world) => {
  const ann = await world.join("Ann");
  await ann.walkTo([3, 0, -10]);
  await ann.interact();
  const bo = await world.join("Bo");
  expect(bo.screen.signs.showing).toBe("Interval");
  await ann.interact();
  expect(bo.screen.signs.showing).toBe("Now showing: Voyage");
});

for (const kind of ["bench", "chair"] as const) {
  test(`a visitor can sit on a ${kind}`, async (world) => {
    const ann = await world.join("Ann");
    await ann.walkTo(ann.entities(kind)[0], { within: 1.2 });
    await ann.interact();
    expect(ann.post).toBe("seat");
  });
}
