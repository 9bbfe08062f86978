import { type JSX, render } from "preact";
import { t } from "../../words/words";
import { AccountButton, AccountPanel, PasswordOffer } from "../account/account-panel";
import { useEvent } from "../events";
import { hudRoot } from "../page";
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
import { PlayersPanel } from "./players";
import { PopoverButton } from "./popover";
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

/** The order of the parts is their order on the screen from back to front, and the style sheets rely on it. */
function HudView({ hud, settings }: Props): JSX.Element {
  useEvent(visualViewport, "resize", clearScreenKeyboard);
  useEvent(hudRoot, "click", releaseFocus);
  const banner = t(hud.banner.value);
  return (
    <>
      <DamageOverlay health={hud.health} />
      <BubbleLayer bubbles={hud.bubbles} />
      <MarkerLayer markers={hud.markers} />
      <div id="crosshair" hidden={!hud.hasCrosshair.value} />
      <div id="fade" class={hud.isDark.value ? "dark" : undefined}>
        {t("Loading…")}
      </div>
      <Progress readouts={hud.readouts}>
        <PanelColumn panels={hud.panels} icons={hud.icons} place="left" />
      </Progress>
      <KeyLegend buttons={hud.buttons} />
      <ToastList toasts={hud.toasts} />
      <div id="middle">
        <DialogueBox dialogue={hud.dialogue} />
        <HintLine hints={hud.hints} />
        <Prompt buttons={hud.buttons} />
        <SignLink signs={hud.signs} />
        <SpeedReadout speedometer={hud.speedometer} />
        <PlacingBar placer={hud.placer} buttons={hud.buttons} />
        <HealthBar health={hud.health} />
        <Hotbar panels={hud.panels} icons={hud.icons} />
      </div>
      <Corner hud={hud} settings={settings} />
      <p id="stalled" role="status" hidden={!banner}>
        {banner}
      </p>
      <ChatBox chat={hud.chat} />
      <TouchStick />
      <TouchButtons buttons={hud.buttons} onChat={() => hud.chat.setOpen(true)} />
      <PanelColumn panels={hud.panels} icons={hud.icons} place="centre" />
      {/* A world's client script puts its own elements in here, so it must have no children of ours. */}
      <div id="own" />
      {hud.extension.value.overlay}
    </>
  );
}

function Corner({ hud, settings }: Props): JSX.Element {
  const { party, players, account } = hud;
  const { cornerButton, cornerPanel } = hud.extension.value;
  return (
    <div id="corner">
      <div id="corner-buttons">
        {cornerButton}
        <PartyButton party={party} />
        <PopoverButton state={players.popover}>{t("Players")}</PopoverButton>
        <SettingsButton menu={settings} />
        <AccountButton account={account} />
      </div>
      {hud.voice.value?.buttons}
      {hud.voice.value?.panel}
      {cornerPanel}
      <PartyInvitation party={party} />
      <PartyPanel party={party} />
      <PlayersPanel players={players} chat={hud.chat} />
      <SettingsPanel menu={settings} />
      <AccountPanel account={account} />
      <PasswordOffer account={account} />
      <ChartButton chart={hud.chart} />
      {hud.voice.value?.speakers}
      <Scoreboards readouts={hud.readouts} />
      <PanelColumn panels={hud.panels} icons={hud.icons} place="right" />
    </div>
  );
}

/** Raises the chat box above an on-screen keyboard that covers the page without shrinking it. */
function clearScreenKeyboard(): void {
  const covered = innerHeight - (visualViewport?.height ?? 0) - (visualViewport?.offsetTop ?? 0);
  hudRoot.style.setProperty("--keyboard", `${Math.max(covered, 0)}px`);
}

/** A button that kept the focus after a click would take the next Space for itself. */
function releaseFocus({ detail, target }: MouseEvent): void {
  if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
}
