import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../../words/words";
import { AsyncForm } from "../async-form";
import { AvatarPicker, listAvatars } from "./avatar-picker";
import type { JoinFlow, JoinStep, JoinView } from "./join-flow";
import { NewPasswordField } from "./new-password-field";
import { NoteLine } from "./note";
import { goToProvider, PROVIDER } from "./provider";

const FIRST_CONTROL = ":is(input:not([type=radio]), button):not(:disabled, [hidden], [hidden] *)";

interface Props {
  flow: JoinFlow;
  step: JoinStep;
}

/** The part of the loading screen that asks who is joining. */
export function JoinScreen({ flow }: { flow: JoinFlow }): JSX.Element | null {
  const step = flow.step.value;
  useLayoutEffect(() => {
    // On a phone, a field with the focus would cover the world with a keyboard.
    if (!step || matchMedia("(pointer: coarse)").matches) return;
    document.getElementById(step.view)?.querySelector<HTMLElement>(FIRST_CONTROL)?.focus();
  }, [step]);
  if (!step) return null;
  return (
    <>
      <p id="join-news">{flow.link.notes.map(t).join("\n")}</p>
      <JoinForm flow={flow} step={step} />
      {PROVIDER && step.view === "join" && !step.me.isVouchedFor && (
        <button
          id="provider"
          type="button"
          class="quiet"
          onClick={() => goToProvider(flow.identity, flow.isShared.value, false).catch(flow.note.report)}
        >
          {t(`Sign in with ${PROVIDER}`)}
        </button>
      )}
      <SignInForm flow={flow} step={step} />
      <RecoveryForm flow={flow} step={step} />
      <GuestList flow={flow} step={step} />
      <NoteLine id="join-note" role="alert" note={flow.note} />
      <label id="shared" hidden={step.me.isVouchedFor || flow.identity.guest !== undefined}>
        <input
          id="is-shared"
          type="checkbox"
          checked={flow.isShared.value}
          onChange={({ currentTarget }) => {
            flow.isShared.value = currentTarget.checked;
          }}
        />{" "}
        <span>{t("This is a shared computer")}</span>
      </label>
      <nav id="join-ways">
        {listLinks(step).map(([label, view]) => (
          <button key={`${step.view} ${label}`} type="button" class="link" onClick={() => flow.goTo(view)}>
            {t(label)}
          </button>
        ))}
      </nav>
    </>
  );
}

function JoinForm({ flow, step: { view, me, mayJoin } }: Props): JSX.Element {
  const isNameAsked = !me.name && mayJoin;
  return (
    <AsyncForm id="join" hidden={view !== "join"} submit={({ avatar }) => flow.join(avatar)} onError={flow.note.report}>
      <AvatarPicker key={me.name} avatars={mayJoin ? listAvatars() : []} usual={me.avatar} />
      <div id="returning" hidden={!me.name}>
        <p>
          <span id="welcome">{t(me.isVouchedFor ? "Welcome" : "Welcome back")}</span>{" "}
          <bdi id="returning-name">{me.name}</bdi>
        </p>
        <div class="row">
          {/* Enter presses a form's first button even while it is hidden, and does nothing if that one is disabled. */}
          <button id="continue" type="submit" hidden={!mayJoin} disabled={!mayJoin}>
            {t("Continue")}
          </button>
          <button id="not-you" class="quiet" type="button" onClick={() => flow.switchPlayer().catch(flow.note.report)}>
            {t("Not you?")}
          </button>
        </div>
      </div>
      <div id="newcomer" hidden={!isNameAsked}>
        <label for="name">{t("What is your name?")}</label>
        <div class="row">
          <input
            id="name"
            name="name"
            maxLength={24}
            autocomplete="off"
            spellcheck={false}
            required
            disabled={!isNameAsked}
            value={flow.name.value}
            onInput={({ currentTarget }) => {
              flow.name.value = currentTarget.value;
            }}
          />
          <button type="submit">{t("Join")}</button>
        </div>
      </div>
    </AsyncForm>
  );
}

function SignInForm({ flow, step }: Props): JSX.Element {
  return (
    <AsyncForm
      id="sign-in"
      hidden={step.view !== "sign-in"}
      submit={({ name, password }) => flow.signIn(name, password)}
      onError={flow.note.report}
    >
      <input
        id="sign-in-name"
        name="name"
        aria-label={t("Name")}
        placeholder={t("Name")}
        maxLength={24}
        autocomplete="username"
        spellcheck={false}
        required
      />
      <input
        name="password"
        type="password"
        aria-label={t("Password")}
        placeholder={t("Password")}
        maxLength={256}
        autocomplete="current-password"
        required
      />
      <button type="submit">{t("Sign in")}</button>
    </AsyncForm>
  );
}

function RecoveryForm({ flow, step: { view, recovery } }: Props): JSX.Element {
  return (
    <AsyncForm
      id="recover"
      hidden={view !== "recover"}
      submit={({ code, password }) => flow.recover(code, password)}
      onError={flow.note.report}
    >
      <p id="recover-who" hidden={!recovery}>
        <span>{t("Welcome back")}</span> <bdi id="recover-name">{recovery?.name}</bdi>
      </p>
      <input
        id="recover-code"
        name="code"
        aria-label={t("Recovery code")}
        placeholder={t("Recovery code")}
        maxLength={24}
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        required
        hidden={recovery !== undefined}
        defaultValue={recovery?.code ?? ""}
      />
      <NewPasswordField id="recover-password" placeholder={t("New password (optional)")} />
      <button type="submit">{t("Continue")}</button>
    </AsyncForm>
  );
}

function GuestList({ flow, step }: Props): JSX.Element {
  return (
    <div id="guests" hidden={step.view !== "guests"}>
      {step.guests.map((guest) => (
        <button
          key={guest.token}
          type="button"
          class="quiet"
          onClick={() => flow.resumeGuest(guest).catch(flow.note.report)}
        >
          <bdi>{guest.name}</bdi>
        </button>
      ))}
    </div>
  );
}

function listLinks({ view, me, guests }: JoinStep): [label: string, view: JoinView][] {
  const links: [string, JoinView][] = [];
  const isNewcomer = view === "join" && !me.name;
  if (view === "join" && !me.isVouchedFor)
    links.push([me.name ? "Sign in as someone else" : "I have a password", "sign-in"]);
  if (view === "sign-in" || isNewcomer) links.push(["I have a recovery code", "recover"]);
  if (isNewcomer && guests.length > 0) links.push(["I was a guest here", "guests"]);
  if (view !== "join") links.push(["Back", "join"]);
  return links;
}
