import type { JSX } from "preact";
import type { Game } from "../game";
import { hudRoot } from "../page";
import type { SettingsMenu } from "../ui/hud/settings-panel";
import { t } from "../words/words";
import { Marks } from "./marks";
import { Voice } from "./voice";
import { Speakers, TalkButton, VoiceButtons, VoicePanel } from "./voice-view";
import "./voice.css";

const NOTICE_SECONDS = 6;

/** What the HUD has of the voices. */
export interface VoiceParts {
  voice: Voice;
  marks: Marks;
  buttons: JSX.Element;
  talkButton: JSX.Element;
  panel: JSX.Element;
  speakers: JSX.Element;
}

export function startVoice(game: Game, { values }: SettingsMenu): VoiceParts {
  const tell = (text: string): void => game.hud.toasts.add(t(text), NOTICE_SECONDS);
  const flush = (): boolean => {
    game.session?.pump();
    return game.isPlaying;
  };
  const voice = new Voice(game.core, game.figures, game.camera, flush, tell);
  const marks = new Marks(voice);
  hudRoot.before(marks.layer);
  return {
    voice,
    marks,
    buttons: <VoiceButtons voice={voice} />,
    talkButton: <TalkButton voice={voice} values={values} />,
    panel: <VoicePanel voice={voice} values={values} />,
    speakers: <Speakers voice={voice} values={values} />,
  };
}
