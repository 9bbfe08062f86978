/** The script of the audio thread. Opus runs here, so that a slow frame of the game cannot break a voice up. */

import { CaptureProcessor } from "./capture-processor";
import { PlaybackProcessor } from "./playback-processor";

registerProcessor("capture", CaptureProcessor);
registerProcessor("playback", PlaybackProcessor);
