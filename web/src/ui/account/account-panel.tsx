import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../../words/words";
import { AsyncForm, type Fields } from "../async-form";
import { PopoverButton, PopoverPanel } from "../hud/popover";
import type { Account, AccountView } from "./account";
import { listAvatars } from "./avatar-picker";
import type { Me } from "./identity";
import { NewPasswordField } from "./new-password-field";
import { NoteLine } from "./note";
import { goToProvider, PROVIDER } from "./provider";

interface Props {
  account: Account;
}

export function AccountButton({ account }: Props): JSX.Element {
  return (
    <PopoverButton
      state={account.popover}
      class={account.needsPassword.value ? "wanting" : undefined}
      aria-label={t("Your account")}
    >
      ☰
    </PopoverButton>
  );
}

export function AccountPanel({ account }: Props): JSX.Element {
  const me = account.me.value;
  return (
    <PopoverPanel state={account.popover} label={t("Your account")} ignoresDoubleClicks>
      <h2>
        <bdi id="account-name">{me?.name ?? t("You")}</bdi>
      </h2>
      <MainView account={account} />
      <FormView account={account} view="rename" submit={({ name }) => account.rename(name)}>
        <p>{t("Everyone sees your new name, and it is the one that you sign in with.")}</p>
        <input
          id="rename-name"
          name="name"
          aria-label={t("New name")}
          placeholder={t("New name")}
          maxLength={24}
          autocomplete="off"
          spellcheck={false}
          required
        />
        <div class="row">
          <button type="submit">{t("Rename")}</button>
          <button class="quiet" type="reset">
            {t("Cancel")}
          </button>
        </div>
      </FormView>
      <FormView account={account} view="sign-out-confirm" submit={() => account.signOut()}>
        <p>
          {t("You have no password, so you will lose your progress if you sign out. Add a password first to keep it.")}
        </p>
        <div class="row">
          <button type="reset">{t("Add a password")}</button>
          <button class="grave" type="submit">
            {t("Sign out anyway")}
          </button>
        </div>
      </FormView>
      <FormView account={account} view="delete" submit={({ password }) => account.delete(password)}>
        <p>{t("This deletes your player, with all your progress and scores. It cannot be undone.")}</p>
        <input
          id="delete-password"
          name="password"
          type="password"
          aria-label={t("Your password")}
          placeholder={t("Your password")}
          autocomplete="current-password"
          hidden={!me?.hasPassword}
        />
        <div class="row">
          <button class="quiet" type="reset">
            {t("Cancel")}
          </button>
          <button class="grave" type="submit">
            {t("Delete for good")}
          </button>
        </div>
      </FormView>
      <NoteLine id="account-note" role="status" note={account.note} />
    </PopoverPanel>
  );
}

export function PasswordOffer({ account }: Props): JSX.Element {
  return (
    <div id="password-offer" class="paper" role="status" hidden={!account.isOfferShown.value}>
      <p>{t("Keep your progress with a password.")}</p>
      <div class="row">
        <button id="password-offer-yes" type="button" onClick={() => account.popover.open()}>
          {t("Set a password")}
        </button>
        <button id="password-offer-no" class="quiet" type="button" onClick={() => account.closeOffer()}>
          {t("Not now")}
        </button>
      </div>
    </div>
  );
}

function MainView({ account }: Props): JSX.Element {
  const { identity, note } = account;
  const me = account.me.value;
  const isStaff = me !== undefined && me.role !== "player";
  const isManagedHere = me !== undefined && !me.isVouchedFor;
  const mayChangeLook = identity.guest === undefined && listAvatars().length > 1;
  // On a phone the admin page opens in this tab, since a tab in the background is put to sleep and could not lend its token.
  const adminTarget = matchMedia("(pointer: coarse)").matches ? undefined : "_blank";
  return (
    <div id="account-main" hidden={account.view.value !== "main"}>
      <p id="account-about">{me && t(describe(me, identity.isPassing))}</p>
      {PROVIDER && isManagedHere && !me.hasPassword && (
        <button type="button" onClick={() => goToProvider(identity, identity.isShared, true).catch(note.report)}>
          {t(`Link this player to ${PROVIDER}`)}
        </button>
      )}
      <AsyncForm
        id="password"
        hidden={!isManagedHere}
        submit={({ password, current }) => account.setPassword(password, current)}
        onError={note.report}
      >
        <input id="password-name" autocomplete="username" defaultValue={me?.name} hidden />
        <input
          id="password-current"
          name="current"
          type="password"
          aria-label={t("Present password")}
          placeholder={t("Present password")}
          autocomplete="current-password"
          hidden={!me?.hasPassword}
        />
        <NewPasswordField id="password-new" placeholder={t("New password")} required />
        <div class="row">
          <button id="password-submit" type="submit">
            {t(me?.hasPassword ? "Change" : "Add")}
          </button>
        </div>
      </AsyncForm>
      <div class="row">
        <button
          id="rename-open"
          class="quiet"
          type="button"
          hidden={!isManagedHere}
          onClick={() => account.showView("rename")}
        >
          {t("Change name")}
        </button>
        <button id="change-look" class="quiet" type="button" hidden={!mayChangeLook} onClick={() => location.reload()}>
          {t("Change look")}
        </button>
        <button id="sign-out" class="quiet" type="button" onClick={() => account.askToSignOut().catch(note.report)}>
          {t("Sign out")}
        </button>
        <a id="admin-link" href="admin" rel="noopener" target={adminTarget} hidden={!isStaff}>
          {t("Admin page")}
        </a>
      </div>
      <div class="row">
        <button id="export" class="link" type="button" onClick={() => account.exportData().catch(note.report)}>
          {t("Download my data")}
        </button>
        <button id="delete-open" class="link" type="button" hidden={isStaff} onClick={() => account.showView("delete")}>
          {t("Delete my player")}
        </button>
      </div>
    </div>
  );
}

interface FormViewProps extends Props {
  view: AccountView;
  submit: (fields: Fields) => Promise<void>;
  children: ComponentChildren;
}

/** A form that stands in for the main view. Its reset, which also follows a success, leads back there. */
function FormView({ account, view, submit, children }: FormViewProps): JSX.Element {
  const isShown = account.view.value === view;
  useLayoutEffect(() => {
    if (isShown) document.getElementById(view)?.querySelector<HTMLElement>("input:not([hidden])")?.focus();
  }, [isShown, view]);
  return (
    <AsyncForm
      id={view}
      hidden={!isShown}
      submit={submit}
      onError={account.note.report}
      onReset={() => account.showView("main")}
    >
      {children}
    </AsyncForm>
  );
}

function describe({ hasPassword, isVouchedFor }: Me, isPassing: boolean): string {
  if (isVouchedFor) return "You are signed in through the host's own site.";
  if (hasPassword) return "Your name and password sign you in on any device.";
  const place = isPassing ? "this tab" : "this browser";
  return `You are a guest, and only ${place} knows you. Add a password to play on other devices too.`;
}
