//! The little of HTTP/3 that opens and closes one WebTransport session with one stream.

use std::time::Instant;

use quinn_proto::{Connection, Dir, ReadError, StreamId};
use wtransport_proto::capsule::Capsule;
use wtransport_proto::capsule::capsules::CloseWebTransportSession;
use wtransport_proto::frame::{Frame, FrameKind};
use wtransport_proto::headers::Headers;
use wtransport_proto::session::{SessionRequest, SessionResponse};
use wtransport_proto::settings::Settings;
use wtransport_proto::stream_header::StreamHeader;
use wtransport_proto::varint::VarInt;

use super::Listener;
use crate::origin::is_own_host;
use crate::transport::LinkError;

/// The close code that a page sends for a link that it is replacing.
const RETURNING: u64 = 4000;

#[derive(Default)]
pub(super) struct Http3 {
    has_sent_settings: bool,
    /// The stream of the request that was accepted. Its id is the session's.
    pub(super) request: Option<StreamId>,
    /// The start of a frame that has yet to arrive whole, for each stream that goes both ways. The library limits its size.
    partial: Vec<(StreamId, Vec<u8>)>,
}

pub(super) enum Progress {
    None,
    /// The request has been answered with a refusal.
    Refused,
    /// The stream is the session's own, and these are its first bytes.
    Opened(Vec<u8>),
}

/// Opens the stream with which each end begins, and writes the settings for WebTransport. Returns false if it is too early.
pub fn open_control_stream(connection: &mut Connection) -> bool {
    let Some(stream) = connection.streams().open(Dir::Uni) else { return false };
    let (mut header, none) = (Vec::new(), VarInt::from_u32(0));
    StreamHeader::new_control().write(&mut header).ok();
    connection.send_stream(stream).write(&header).ok();
    let settings = Settings::builder().qpack_max_table_capacity(none).qpack_blocked_streams(none);
    let settings = settings.enable_connect_protocol().enable_webtransport().enable_h3_datagrams();
    write_frame(connection, stream, &settings.webtransport_max_sessions(VarInt::from_u32(1)).build().generate_frame());
    true
}

/// Writes one of the few small frames that begin a stream. If the peer has no room even for that, the handshake times out.
pub fn write_frame(connection: &mut Connection, stream: StreamId, frame: &Frame) {
    let mut bytes = Vec::new();
    frame.write(&mut bytes).ok();
    connection.send_stream(stream).write(&bytes).ok();
}

impl Http3 {
    pub(super) fn send_settings(&mut self, connection: &mut Connection) {
        self.has_sent_settings = self.has_sent_settings || open_control_stream(connection);
    }

    /// Reads any stream but the session's own. It fails when the session has ended.
    pub(super) fn read(
        &mut self,
        connection: &mut Connection,
        stream: StreamId,
        listener: &Listener,
    ) -> Result<Progress, LinkError> {
        let earlier = self.partial.iter().position(|(other, _)| *other == stream);
        let mut bytes = earlier.map(|index| self.partial.swap_remove(index).1).unwrap_or_default();
        let end = read_stream(connection, stream, usize::MAX, |chunk| bytes.extend_from_slice(chunk));
        // The client's settings change nothing here, and ours forbid it any table of headers.
        if stream.dir() == Dir::Uni {
            return Ok(Progress::None);
        }
        let mut rest = &bytes[..];
        loop {
            let mut after = rest;
            let Some(frame) = Frame::read(&mut after).map_err(|_| LinkError::Malformed)? else { break };
            rest = after;
            match (frame.kind(), self.request) {
                (FrameKind::Exercise(_), _) => {}
                (FrameKind::Headers, None) => {
                    let response = answer(&frame, connection, listener)?;
                    write_frame(connection, stream, &response.headers().generate_frame());
                    if !response.code().is_successful() {
                        connection.send_stream(stream).finish().ok();
                        return Ok(Progress::Refused);
                    }
                    self.request = Some(stream);
                }
                (FrameKind::WebTransport, Some(request)) if request != stream => {
                    return Ok(Progress::Opened(rest.into()));
                }
                (FrameKind::Data, Some(request)) if request == stream => check_capsule(&frame)?,
                _ => return Err(LinkError::Malformed),
            }
        }
        if !rest.is_empty() {
            self.partial.push((stream, rest.into()));
        }
        end.filter(|_| self.request == Some(stream)).map_or(Ok(Progress::None), Err)
    }
}

/// Gives `take` up to `most_bytes` of a stream. Returns how the stream has ended, if it has.
pub fn read_stream(
    connection: &mut Connection,
    stream: StreamId,
    mut most_bytes: usize,
    mut take: impl FnMut(&[u8]),
) -> Option<LinkError> {
    let mut receiver = connection.recv_stream(stream);
    let (mut chunks, mut end) = (receiver.read(true).ok()?, None);
    while most_bytes > 0 && end.is_none() {
        match chunks.next(most_bytes) {
            Ok(Some(chunk)) => {
                most_bytes -= chunk.bytes.len();
                take(&chunk.bytes);
            }
            Ok(None) => end = Some(LinkError::Left),
            Err(ReadError::Reset(_)) => end = Some(LinkError::Closed),
            Err(ReadError::Blocked) => break,
        }
    }
    // The connection is asked for its packets after every read in any case.
    _ = chunks.finalize();
    end
}

fn answer(headers: &Frame, connection: &Connection, listener: &Listener) -> Result<SessionResponse, LinkError> {
    let request = Headers::with_frame(headers).ok().and_then(|headers| SessionRequest::try_from(headers).ok());
    let request = request.ok_or(LinkError::Malformed)?;
    Ok(if request.path() != "/play" {
        SessionResponse::not_found()
    } else if !is_own_host(request.origin(), request.authority(), listener.public_url.as_deref()) {
        SessionResponse::forbidden()
    } else if listener.limiter.allow_join(connection.remote_address().ip().to_canonical(), Instant::now()).is_err() {
        SessionResponse::too_many_requests()
    } else {
        SessionResponse::ok()
    })
}

/// Fails if the frame closes the session.
fn check_capsule(frame: &Frame) -> Result<(), LinkError> {
    let Some(capsule) = Capsule::with_frame(frame) else { return Ok(()) };
    let close = CloseWebTransportSession::with_capsule(&capsule).map_err(|_| LinkError::Malformed)?;
    Err(if close.error_code().into_inner() == RETURNING { LinkError::Closed } else { LinkError::Left })
}
