import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { AsyncForm } from "../ui/async-form";
import type { StaffSession } from "./staff-session";

export function SignInForm({ session }: { session: StaffSession }): JSX.Element {
  const [problem, setProblem] = useState("");
  return (
    <AsyncForm
      id="locked"
      submit={({ name, password, isShared }) => session.signIn(name, password, Boolean(isShared))}
      onError={({ message }) => setProblem(message)}
      onReset={() => setProblem("")}
    >
      <h2>This page is for staff</h2>
      <input name="name" aria-label="Name" placeholder="Name" autocomplete="username" required />
      <input
        name="password"
        type="password"
        aria-label="Password"
        placeholder="Password"
        autocomplete="current-password"
        required
      />
      <label>
        <input id="is-shared" name="isShared" type="checkbox" defaultChecked={session.identity.isShared} /> This is a
        shared computer
      </label>
      <button type="submit">Sign in</button>
      <p id="locked-note" role="alert">
        {problem}
      </p>
      <small>
        Are you locked out? On the server, <code>holm owner --name NAME</code> prints a link that signs an owner in.
      </small>
    </AsyncForm>
  );
}
