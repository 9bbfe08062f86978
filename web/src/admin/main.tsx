/** The admin page. */
import { type JSX, render } from "preact";
import { ignoreDoubleClick } from "../ui/events";
import { AdminClient } from "./client";
import { ConfirmDialog } from "./confirm";
import { Dashboard } from "./dashboard";
import { DashboardView } from "./dashboard-view";
import { Feedback, showTrouble } from "./feedback";
import { SignInForm } from "./sign-in";
import { StaffSession } from "./staff-session";

const worldName = document.querySelector("h1")?.textContent ?? "";
const session = new StaffSession();

function AdminPage({ dashboard }: { dashboard?: Dashboard }): JSX.Element {
  const isReady = dashboard?.isReady.value === true;
  return (
    <>
      <header>
        <h1>{worldName}</h1>
        <p id="me">{isReady && <Viewer client={dashboard.client} />}</p>
        <a href="./">Play</a>
        <button id="sign-out" class="quiet" type="button" hidden={!dashboard} onClick={() => session.signOut()}>
          Sign out
        </button>
      </header>
      <Feedback />
      {session.isLocked.value && <SignInForm session={session} />}
      <ConfirmDialog />
      {isReady && <DashboardView dashboard={dashboard} />}
    </>
  );
}

function Viewer({ client }: { client: AdminClient }): JSX.Element {
  const me = client.live.value?.me;
  return (
    <>
      <bdi>{me?.name || "You"}</bdi>
      {`, ${me?.role}`}
    </>
  );
}

async function start(): Promise<void> {
  const token = await session.start();
  if (!token) return;
  const dashboard = new Dashboard(new AdminClient(token));
  render(<AdminPage dashboard={dashboard} />, document.body);
  await dashboard.start();
}

document.body.addEventListener("click", ignoreDoubleClick, { capture: true });
document.querySelector("header")?.remove();
render(<AdminPage />, document.body);
start().catch((error: Error) => showTrouble(error.message));
