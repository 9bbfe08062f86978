use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_client::{Client, Event};
use holm_protocol::*;
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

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
    maps.iter().for_each(|(id, text)| fs::write(folder.path().join(format!("maps/{id}.toml")), text).unwrap());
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

pub(crate) struct Server {
    child: Child,
    folder: TempDir,
    pub(crate) address: String,
}

impl Server {
    pub(crate) fn flat() -> Self {
        Self::start(world("", &[("field", FLAT)]))
    }

    pub(crate) fn start(folder: TempDir) -> Self {
        Self::with("serve", folder)
    }

    pub(crate) fn with(subcommand: &str, folder: TempDir) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_holm"));
        command.arg(subcommand).arg(folder.path()).args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped());
        let mut child = command.stderr(File::create(folder.path().join("log")).unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        let address = lines.find_map(|line| Some(line.ok()?.split_once("http://")?.1.trim_end_matches('/').to_owned()));
        Self { child, folder, address: address.unwrap() }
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
        let (socket, _) =
            tungstenite::client(format!("ws://{}/play", self.address), TcpStream::connect(&self.address).unwrap())
                .unwrap();
        socket.get_ref().set_nonblocking(true).unwrap();
        Player { socket, client: Client::default(), events: Vec::new(), is_closed: false, start: Instant::now() }
    }

    pub(crate) fn greet(&self, name: &str, map: Option<&str>) -> Player {
        let mut player = self.connect();
        player.client.greet(Hello { name: name.into(), map: map.map(Into::into), ..Hello::default() });
        player.until(|player| !player.events.is_empty());
        player
    }

    pub(crate) fn enter(&self, player: &mut Player) {
        let Some(Event::Load(load)) = player.events.iter().rfind(|event| matches!(event, Event::Load(_))) else {
            panic!("{:?}", player.events)
        };
        let level = Level::new(&decode(self.get(&load.level_url, &[]).body()).unwrap()).unwrap();
        player.client.enter(player.start.elapsed().as_secs_f64(), Arc::new(level));
        player.until(|player| player.client.play().is_some());
    }

    pub(crate) fn join(&self, name: &str, map: Option<&str>) -> Player {
        let mut player = self.greet(name, map);
        self.enter(&mut player);
        player
    }

    #[cfg(unix)]
    pub(crate) fn terminate(&mut self) -> std::process::ExitStatus {
        Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap();
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub(crate) struct Player {
    pub(crate) socket: WebSocket<TcpStream>,
    pub(crate) client: Client,
    pub(crate) events: Vec<Event>,
    pub(crate) is_closed: bool,
    start: Instant,
}

impl Player {
    pub(crate) fn pump(&mut self) {
        while !self.is_closed {
            match self.socket.read() {
                Ok(Message::Binary(frame)) => self.client.receive(self.start.elapsed().as_secs_f64(), &frame).unwrap(),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => break,
                Err(_) => self.is_closed = true,
            }
        }
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
        self.talk();
    }

    /// Sends without reading.
    pub(crate) fn talk(&mut self) {
        self.client.update(self.start.elapsed().as_secs_f64());
        while let Some(frame) = self.client.poll_frame() {
            self.socket.send(Message::binary(frame)).ok();
        }
        self.socket.flush().ok();
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        until(|| {
            self.pump();
            condition(self)
        });
    }

    pub(crate) fn names_in_view(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.client.play().unwrap().remotes().map(|remote| remote.identity.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub(crate) fn snapshots(&self) -> u64 {
        self.client.play().unwrap().stats().snapshots
    }

    pub(crate) fn chat(&self) -> Vec<String> {
        let shown = |event: &Event| match event {
            Event::Chat(ChatLine::Said { name, text }) => Some(format!("{name}: {text}")),
            Event::Chat(ChatLine::Joined { name }) => Some(format!("+{name}")),
            Event::Chat(ChatLine::Left { name }) => Some(format!("-{name}")),
            Event::Chat(ChatLine::Notice { text }) => Some(format!("!{text}")),
            _ => None,
        };
        self.events.iter().filter_map(shown).collect()
    }

    /// Waits to be disconnected, and returns the reason given.
    pub(crate) fn goodbye(&mut self) -> Option<Goodbye> {
        self.until(|player| player.is_closed);
        self.events.iter().find_map(|event| if let Event::Goodbye(reason) = event { Some(*reason) } else { None })
    }
}
