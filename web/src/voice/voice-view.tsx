import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { keyName } from "../controls/bindings";
import { changeSettings, type Settings } from "../settings";
import { Popover, PopoverButton, PopoverPanel } from "../ui/hud/popover";
import { t } from "../words/words";
import type { Microphone } from "./microphone";
import { setVolume, TALK_KEY, type Voice, volumeOf } from "./voice";

interface Props {
  voice: Voice;
  values: Signal<Settings>;
}

const popover = new Popover("voice");

export function TalkButton({ voice, values }: Props): JSX.Element | null {
  if (!voice.microphone.isOn.value || !values.value.pushesToTalk) return null;
  return (
    <button
      id="talk"
      type="button"
      aria-pressed={voice.isKeyHeld.value}
      onPointerDown={({ currentTarget, pointerId }) => {
        currentTarget.setPointerCapture(pointerId);
        voice.holdKey(true);
      }}
      onLostPointerCapture={() => voice.holdKey(false)}
      onContextMenu={(event) => event.preventDefault()}
    >
      {t("Hold to talk")} <kbd>{t(keyName(TALK_KEY))}</kbd>
    </button>
  );
}

export function VoiceButtons({ voice }: { voice: Voice }): JSX.Element | null {
  const { microphone } = voice;
  const isOn = microphone.isOn.value;
  if (!voice.status.value) return null;
  return (
    <div id="voice-buttons">
      <button
        id="microphone"
        type="button"
        class={microphone.isSending.value ? "sending" : undefined}
        aria-label={t("Microphone")}
        title={t("Microphone")}
        aria-pressed={isOn}
        onClick={() => voice.toggleMicrophone()}
      >
        <svg viewBox="0 0 20 20" aria-hidden="true" stroke-width="1.8" stroke-linecap="round">
          <rect x="7" y="1.5" width="6" height="10.5" rx="3" />
          <path d={`M4 9a6 6 0 0 0 12 0M10 15v3.5${isOn ? "" : "M3 2l14 16"}`} />
        </svg>
        {isOn && <span>{t(voice.status.value.refusal ? "Muted" : voice.isForParty.value ? "Party" : "On")}</span>}
      </button>
      <PopoverButton state={popover} aria-label={t("Voice settings")} title={t("Voice settings")}>
        <svg viewBox="0 0 20 20" aria-hidden="true" stroke-width="2.4" stroke-linecap="round">
          <path d="M5 8l5 5 5-5" />
        </svg>
      </PopoverButton>
    </div>
  );
}

/** Names those who are speaking, since they may be out of sight. */
export function Speakers({ voice, values }: Props): JSX.Element {
  return (
    <ul id="speakers" aria-label={t("Speaking")}>
      {voice.status.value && values.value.voiceVolume === 0 && <li class="off">{t("Voices are turned down")}</li>}
      {voice.hearing.value.map(({ account, name, id }) => (
        <li key={account} class={id === undefined ? "party" : undefined}>
          <bdi>{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

export function VoicePanel({ voice, values }: Props): JSX.Element {
  const { trouble } = voice;
  return (
    <PopoverPanel state={popover} label={t("Voice")}>
      <h2>{t("Voice")}</h2>
      {trouble && <p role="status">{t(trouble)}</p>}
      {popover.isOpen && !voice.obstacle && <VoiceSettings voice={voice} values={values} />}
    </PopoverPanel>
  );
}

function VoiceSettings({ voice, values }: Props): JSX.Element {
  const [{ microphone }, { pushesToTalk, cleansVoice, voiceVolume, ...others }] = [voice, values.value];
  const changeDevice = (change: Partial<Settings>): void => {
    changeSettings(change);
    if (microphone.isOn.value) void microphone.turnOn();
  };
  return (
    <div class="fields">
      <Meter microphone={microphone} />
      <label>
        {t("Talk to")}
        <select
          value={voice.isForParty.value ? "party" : "nearby"}
          onInput={({ currentTarget }) => voice.talkToParty(currentTarget.value === "party")}
        >
          <option value="nearby">{t("Nearby")}</option>
          <option value="party" disabled={!voice.status.value?.hasParty}>
            {t("Party")}
          </option>
        </select>
      </label>
      <label>
        {t("Device")}
        <select
          value={others.microphone}
          onFocus={() => microphone.listDevices()}
          onInput={({ currentTarget }) => changeDevice({ microphone: currentTarget.value })}
        >
          <option value="">{t("Automatic")}</option>
          {microphone.devices.value.map(({ deviceId, label }) => (
            <option key={deviceId} value={deviceId}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <Checkbox label="Push to talk" isOn={pushesToTalk} onChange={(isOn) => changeSettings({ pushesToTalk: isOn })} />
      <Checkbox
        label="Reduce echo and noise"
        isOn={cleansVoice}
        onChange={(isOn) => changeDevice({ cleansVoice: isOn })}
      />
      <Volume
        label={t("All voices")}
        most={1}
        value={voiceVolume}
        onChange={(it) => changeSettings({ voiceVolume: it })}
      />
      {voice.recent.value.map(({ account, name }) => (
        <Volume
          key={account}
          label={name}
          most={1.5}
          value={volumeOf(account)}
          onChange={(it) => setVolume(account, it)}
        />
      ))}
    </div>
  );
}

function Meter({ microphone }: { microphone: Microphone }): JSX.Element {
  return (
    <label>
      {t("Your level")}
      <meter value={microphone.level.value} />
    </label>
  );
}

function Checkbox(props: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }): JSX.Element {
  return (
    <label>
      {t(props.label)}
      <input type="checkbox" checked={props.isOn} onInput={(event) => props.onChange(event.currentTarget.checked)} />
    </label>
  );
}

function Volume(props: { label: string; most: number; value: number; onChange: (value: number) => void }): JSX.Element {
  const change = (event: { currentTarget: HTMLInputElement }): void =>
    props.onChange(event.currentTarget.valueAsNumber);
  return (
    <label>
      <bdi>{props.label}</bdi>
      <input type="range" max={props.most} step={0.05} value={props.value} onInput={change} />
    </label>
  );
}
