use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_client::{Client, Event};
use holm_protocol::*;
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::ClientRequestBuilder;

pub(crate) use crate::player::Player;

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
pub(crate) const FLAT: &str = "terrain = { size = [400, 400] }\n";

pub(crate) fn holm(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_holm")).args(arguments).output().unwrap()
}

pub(crate) fn world(world: &str, maps: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("world.toml"), world).unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    for (id, text) in maps {
        fs::write(folder.path().join(format!("maps/{id}.toml")), text).unwrap();
    }
    folder
}

#[track_caller]
pub(crate) fn until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The secret of whoever a test knows by this key.
pub(crate) fn token(key: &str) -> String {
    format!("the token of {key:->32}")
}

pub(crate) fn hello(key: &str, name: &str) -> Hello {
    Hello { token: Some(token(key)), name: name.into(), ..Hello::default() }
}

/// The value of an `Authorization` header.
pub(crate) fn bearer(key: &str) -> String {
    format!("Bearer {}", token(key))
}

pub(crate) struct Server {
    command: Command,
    pub(crate) owner_secret: Option<String>,
    pub(crate) banner: String,
    child: Child,
    folder: TempDir,
    pub(crate) address: String,
    /// If there is one, players come as if from there through a proxy.
    pub(crate) forwarded_for: Option<&'static str>,
}

impl Server {
    pub(crate) fn flat() -> Self {
        Self::start(world("", &[("field", FLAT)]))
    }

    pub(crate) fn start(folder: TempDir) -> Self {
        Self::with("serve", folder, &[])
    }

    pub(crate) fn with(subcommand: &str, folder: TempDir, flags: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_holm"));
        command.arg(subcommand).arg(folder.path()).args(["--listen", "127.0.0.1:0"]).args(flags);
        Self::run(command, folder)
    }

    pub(crate) fn run(mut command: Command, folder: TempDir) -> Self {
        command.stdout(Stdio::piped()).stderr(File::create(folder.path().join("log")).unwrap());
        let (child, address, owner_secret, banner) = launch(&mut command);
        Self { banner, command, owner_secret, child, folder, address, forwarded_for: None }
    }

    /// Kills it first, if it is running.
    pub(crate) fn restart(&mut self) {
        self.kill();
        (self.child, self.address, self.owner_secret, self.banner) = launch(&mut self.command);
    }

    pub(crate) fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }

    pub(crate) fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn path(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.folder.path().join("holm-data")
    }

    pub(crate) fn post(&self, path: &str, headers: &[(&str, &str)], body: String) -> ureq::http::Response<String> {
        let request = ureq::post(format!("http://{}/{path}", self.address))
            .config()
            .http_status_as_error(false)
            .proxy(None)
            .build();
        let response =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).send(body).unwrap();
        response.map(|mut body| body.read_to_string().unwrap())
    }

    pub(crate) fn post_json(&self, path: &str, headers: &[(&str, &str)], body: &Value) -> (u16, Value) {
        let answer = self.post(path, &[headers, &[("content-type", "application/json")]].concat(), body.to_string());
        (answer.status().as_u16(), answer.body().parse().unwrap())
    }

    pub(crate) fn account(&self, key: &str, mut wish: Value) -> (u16, Value) {
        wish["token"] = token(key).into();
        self.post_json("account", &[], &wish)
    }

    pub(crate) fn redeem(&self, key: &str, secret: &str) -> u16 {
        let name = key[..1].to_uppercase() + &key[1..];
        self.account(key, json!({ "action": "redeem", "secret": secret, "name": name })).0
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub(crate) fn get(&self, path: &str, headers: &[(&str, &str)]) -> ureq::http::Response<Vec<u8>> {
        let request = ureq::get(format!("http://{}/{path}", self.address))
            .config()
            .http_status_as_error(false)
            .proxy(None)
            .build();
        let response =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).call().unwrap();
        response.map(|mut body| body.read_to_vec().unwrap())
    }

    pub(crate) fn text(&self, path: &str) -> String {
        String::from_utf8(self.get(path, &[]).into_body()).unwrap()
    }

    /// Summed over the lines that start like this.
    pub(crate) fn metric(&self, start: &str) -> f64 {
        let text = self.text("metrics");
        text.lines()
            .filter(|line| line.starts_with(start))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }

    pub(crate) fn connect(&self) -> Player {
        self.connect_with(self.forwarded_for.map(|address| ("x-forwarded-for", address)).as_slice())
    }

    pub(crate) fn connect_with(&self, headers: &[(&str, &str)]) -> Player {
        let request = ClientRequestBuilder::new(format!("ws://{}/play", self.address).parse().unwrap());
        let request = headers.iter().fold(request, |request, (name, value)| request.with_header(*name, *value));
        let (socket, _) = tungstenite::client(request, TcpStream::connect(&self.address).unwrap()).unwrap();
        socket.get_ref().set_nonblocking(true).unwrap();
        Player { socket, client: Client::default(), events: Vec::new(), is_closed: false, start: Instant::now() }
    }

    pub(crate) fn greet(&self, name: &str, map: Option<&str>) -> Player {
        self.greet_with(Hello { name: name.into(), map: map.map(Into::into), ..Hello::default() })
    }

    pub(crate) fn greet_with(&self, hello: Hello) -> Player {
        let mut player = self.connect();
        player.client.greet(hello);
        player.until(|player| !player.events.is_empty());
        player
    }

    pub(crate) fn load_level(&self, player: &mut Player) {
        let level = Level::new(&decode(self.get(&player.last_load().level_url, &[]).body()).unwrap()).unwrap();
        player.client.enter(player.start.elapsed().as_secs_f64(), Arc::new(level));
    }

    pub(crate) fn enter(&self, player: &mut Player) {
        let before = player.events.len();
        self.load_level(player);
        player.until(|player| {
            player.events[before..].iter().any(|it| matches!(it, Event::Placed { is_arrival: true, .. }))
        });
    }

    /// Waits to be sent to a map, and goes.
    pub(crate) fn follow(&self, player: &mut Player, map: &str) {
        player.until(|player| player.last_load().map == map);
        self.enter(player);
    }

    pub(crate) fn join_as(&self, key: &str, name: &str) -> Player {
        self.join_with(hello(key, name))
    }

    pub(crate) fn join_with(&self, hello: Hello) -> Player {
        let mut player = self.greet_with(hello);
        self.enter(&mut player);
        player
    }

    pub(crate) fn join(&self, name: &str, map: Option<&str>) -> Player {
        self.join_with(Hello { name: name.into(), map: map.map(Into::into), ..Hello::default() })
    }

    #[cfg(unix)]
    pub(crate) fn signal(&mut self, name: &str) -> std::process::ExitStatus {
        self.send_signal(name);
        self.exit_status()
    }

    #[cfg(unix)]
    pub(crate) fn send_signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.process_id())]).status().unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn exit_status(&mut self) -> std::process::ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Returns its address, the secret in any owner's link, and the banner, which is one write, which ends with an empty line.
fn launch(command: &mut Command) -> (Child, String, Option<String>, String) {
    let mut child = command.spawn().unwrap();
    let (mut banner, mut output) = (String::new(), BufReader::new(child.stdout.as_mut().unwrap()));
    while !(banner.contains("Ctrl-C") && banner.ends_with("\n\n") && output.buffer().is_empty()) {
        assert!(output.read_line(&mut banner).unwrap() > 0, "the server did not start");
    }
    let after = |start: &str| Some(banner.split_once(start)?.1.split(['/', '\n']).next()?.to_owned());
    let (address, owner_secret) = (after("http://").unwrap(), after("#owner="));
    (child, address, owner_secret, banner)
}
