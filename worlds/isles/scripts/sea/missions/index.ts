import { boneyard } from "./boneyard";
import { cinder } from "./cinder";
import { crown } from "./crown";
import { deadman } from "./deadman";
import { fever } from "./fever";
import { fort } from "./fort";
import { gull } from "./gull";
import { halo } from "./halo";
import { haven } from "./haven";
import { hollow } from "./hollow";
import { jaws } from "./jaws";
import { pilgrim } from "./pilgrim";
import { stack } from "./stack";

export const MISSIONS = [
  gull,
  deadman,
  jaws,
  halo,
  stack,
  pilgrim,
  fort,
  fever,
  hollow,
  boneyard,
  cinder,
  haven,
  crown,
];
