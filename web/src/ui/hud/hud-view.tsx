import { type JSX, render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { hudRoot } from "../../page";
import { t } from "../../words/words";
import { AccountButton, AccountPanel, PasswordOffer } from "../account/account-panel";
import { useEvent } from "../events";
import { Hotbar, PanelColumn } from "../panels/panel-view";
import { BubbleLayer } from "./bubbles";
import { KeyLegend, Prompt, TouchButtons } from "./buttons";
import { ChartButton } from "./chart";
import { ChatBox } from "./chat-box";
import { DialogueBox } from "./dialogue";
import { DamageOverlay, HealthBar } from "./health";
import { HintLine } from "./hints";
import type { Hud } from "./hud";
import { MarkerLayer } from "./markers";
import { PartyButton, PartyInvitation, PartyPanel } from "./party";
import { PlacingBar } from "./placing-bar";
import { PlayersButton, PlayersPanel } from "./players";
import { Progress, Scoreboards } from "./readouts";
import { SettingsButton, type SettingsMenu, SettingsPanel } from "./settings-panel";
import { SignLink } from "./sign-link";
import { SpeedReadout } from "./speedometer";
import { ToastList } from "./toasts";
import { TouchStick } from "./touch-stick";

interface Props {
  hud: Hud;
  settings: SettingsMenu;
}

export function mountHud(hud: Hud, settings: SettingsMenu): void {
  render(<HudView hud={hud} settings={settings} />, hudRoot);
}

/** Each part has a place of its own in `layout.css`, and markers and bubbles float in what is left, so nothing covers anything else. */
function HudView({ hud, settings }: Props): JSX.Element {
  useEvent(visualViewport, "resize", clearScreenKeyboard);
  useEvent(window, "resize", () => hud.measureSignsAgain(), { capture: true });
  useEvent(hudRoot, "click", releaseFocus);
  useLayoutEffect(
    () => hud.space.watch([...hudRoot.querySelectorAll<HTMLElement>("#layout, #own")], () => hud.arrange()),
    [hud],
  );
  return (
    <>
      <DamageOverlay health={hud.health} />
      <BubbleLayer bubbles={hud.bubbles} />
      <MarkerLayer markers={hud.markers} />
      <div id="crosshair" hidden={!hud.hasCrosshair.value} />
      <div id="fade" class={hud.isDark.value ? "dark" : undefined}>
        {t("Loading…")}
      </div>
      <div id="layout">
        <Menu hud={hud} settings={settings} />
        <div id="left" class="column">
          <Progress readouts={hud.readouts}>
            <PanelColumn panels={hud.panels} icons={hud.icons} place="left" />
          </Progress>
          <ChatBox chat={hud.chat} />
        </div>
        <Centre hud={hud} />
        <Right hud={hud} />
      </div>
      <TouchStick />
      {/* A world's client script puts its own elements in here, so it must have no children of ours. */}
      <div id="own" />
      {hud.extension.value.overlay}
    </>
  );
}

function Menu({ hud, settings }: Props): JSX.Element {
  const { party, players, account } = hud;
  return (
    <div id="menu">
      <div id="corner-buttons">
        {hud.extension.value.cornerButton}
        {hud.voice.value?.buttons}
        <PartyButton party={party} />
        <PlayersButton players={players} />
        <SettingsButton menu={settings} />
        <AccountButton account={account} />
      </div>
      {hud.voice.value?.panel}
      <PartyPanel party={party} />
      <PlayersPanel players={players} chat={hud.chat} />
      <SettingsPanel menu={settings} />
      <AccountPanel account={account} />
    </div>
  );
}

function Centre({ hud }: { hud: Hud }): JSX.Element {
  const banner = t(hud.banner.value);
  return (
    <div id="centre" class="column">
      <div id="notices">
        <p id="stalled" role="status" hidden={!banner}>
          {banner}
        </p>
        <ToastList toasts={hud.toasts} />
      </div>
      <PanelColumn panels={hud.panels} icons={hud.icons} place="centre" />
      <div id="middle">
        <DialogueBox dialogue={hud.dialogue} />
        <HintLine hints={hud.hints} />
        <Prompt buttons={hud.buttons} />
        <SignLink signs={hud.signs} />
        {hud.voice.value?.talkButton}
        <SpeedReadout speedometer={hud.speedometer} />
      </div>
      <div id="bar">
        <PlacingBar placer={hud.placer} buttons={hud.buttons} />
        <HealthBar health={hud.health} />
        <Hotbar panels={hud.panels} icons={hud.icons} />
      </div>
    </div>
  );
}

function Right({ hud }: { hud: Hud }): JSX.Element {
  return (
    <div id="right" class="column">
      <div id="corner">
        {hud.extension.value.cornerPanel}
        <PartyInvitation party={hud.party} />
        <PasswordOffer account={hud.account} />
        <ChartButton chart={hud.chart} />
        {hud.voice.value?.speakers}
        <Scoreboards readouts={hud.readouts} />
        <PanelColumn panels={hud.panels} icons={hud.icons} place="right" />
      </div>
      <KeyLegend buttons={hud.buttons} />
      <TouchButtons buttons={hud.buttons} onChat={() => hud.chat.setOpen(true)} />
    </div>
  );
}

/** Raises the chat box above an on-screen keyboard that covers the page without shrinking it. */
function clearScreenKeyboard(): void {
  const covered = innerHeight - (visualViewport?.height ?? 0) - (visualViewport?.offsetTop ?? 0);
  hudRoot.style.setProperty("--keyboard", `${Math.max(covered, 0)}px`);
}

/** A control that kept the focus after a click would take the next Space or arrow key for itself. */
function releaseFocus({ detail, target }: MouseEvent): void {
  if (detail > 0 && target instanceof Element)
    target.closest<HTMLElement>("button, summary, [type=range], [type=checkbox]")?.blur();
}
