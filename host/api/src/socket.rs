//! One page's WebSocket session, as text messages. The platform does the framing.

use crate::host::{Host, ReviewerSubscription};
use crate::{Outbox, error::ApiError, events::Transport, services::Services};
use hitl_gate::{json, secrets};
use hitl_protocol::{ErrorCode, Failure, Frame, SocketMessage, Summary, Uplink};

/// Drop it when the socket closes. Before its `hello`, it receives nothing and is not a reviewer.
pub struct SocketSession {
    host: Host,
    outbox: Outbox,
    reviewer: Option<AuthenticatedReviewer>,
}

struct AuthenticatedReviewer {
    subscription: ReviewerSubscription,
    /// Every message authenticates with it again.
    token: String,
}

impl SocketSession {
    /// Creates the session for an upgrade request that has passed [`crate::check_access`]. The
    /// caller must send each frame of the outbox, and close the socket when the outbox ends.
    pub fn new(host: Host) -> (Self, Outbox) {
        let outbox = Outbox::default();
        (Self { host, outbox: outbox.clone(), reviewer: None }, outbox)
    }

    pub fn is_authenticated(&self) -> bool {
        self.reviewer.is_some()
    }

    pub fn handle_message(&mut self, text: &str) {
        let (seq, result) = match json::parse(text.as_bytes()) {
            Ok(SocketMessage { seq, message }) => (seq, self.dispatch_message(seq, message)),
            Err(_) if !self.is_authenticated() => (None, Err(ApiError::MissingHello.into())),
            Err(cause) => (parse_seq(text), Err(ApiError::InvalidMessage { cause }.into())),
        };
        let failure = result.err();
        let is_unauthorized =
            failure.as_ref().is_some_and(|failure| failure.code == ErrorCode::Unauthorized);
        if seq.is_some() || failure.is_some() {
            self.outbox.push(Frame::<Summary>::Reply { seq, failure }.encode());
        }
        if is_unauthorized {
            self.reviewer = None;
            self.outbox.close();
        }
    }

    fn dispatch_message(&mut self, seq: Option<u32>, message: Uplink) -> Result<(), Failure> {
        let host = &self.host;
        let check_token = |token| match host.authenticate_reviewer(token) {
            true => Ok(()),
            false => Err(ApiError::InvalidReviewerToken),
        };
        let Some(reviewer) = &self.reviewer else {
            let Uplink::Hello { token } = message else {
                return Err(ApiError::MissingHello.into());
            };
            check_token(&token)?;
            let subscription = host.subscribe_reviewer(Transport::Socket, &self.outbox);
            self.reviewer = Some(AuthenticatedReviewer { subscription, token });
            return Ok(());
        };
        check_token(&reviewer.token)?;
        let response: Frame = match message {
            Uplink::Hello { .. } => return Err(ApiError::DuplicateHello.into()),
            Uplink::Decide { id, decision } => return host.decide_request(&id, decision),
            Uplink::Hold { id, held, .. } => {
                return host.set_hold(&id, reviewer.subscription.id().into(), held).map(drop);
            }
            Uplink::Draft { id } => return host.report_draft(&id),
            Uplink::SaveRules { rules, expires_in_ms, expires_at } => {
                return host.save_rules(&rules, expires_in_ms, expires_at);
            }
            Uplink::DismissVoid { id } => return host.dismiss_void_approval(&id),
            Uplink::RevokeRule { id } => return host.revoke_rule(id),
            Uplink::SetSwitch { switch, on } => return host.set_switch(switch, on),
            Uplink::View { session_id, language } => {
                host.record_language(session_id, &language);
                return Ok(());
            }
            Uplink::HandedOver { id, started } => {
                host.finish_handover(&id, started);
                return Ok(());
            }
            Uplink::Open { id } => Frame::Body { request: Box::new(host.get_request(&id)?) },
            Uplink::CheckRules { id, rules } => {
                Frame::Coverage { covered: host.check_rule_coverage(&id, rules)? }
            }
            Uplink::ListRules => host.with_services(Services::build_rules_frame)?,
            Uplink::ListSwitches => host.with_services(Services::build_switches_frame)?,
            // Older releases stored entries unmasked, so both log queries mask their results.
            Uplink::Search { query } => {
                let mut entries =
                    host.with_services(|services| services.store_mut().search_log(&query))?;
                entries.iter_mut().for_each(secrets::mask_entry);
                Frame::Log { seq, entries }
            }
            Uplink::OpenEntry { entry } => {
                let detail =
                    host.with_services(|services| services.store_mut().find_log_detail(entry))?;
                Frame::LogDetail { entry, detail: detail.map(secrets::mask_detail).map(Box::new) }
            }
        };
        self.outbox.push(response.encode());
        Ok(())
    }
}

/// Returns the `seq` of an invalid message, so that its sender still receives a reply.
fn parse_seq(text: &str) -> Option<u32> {
    #[derive(serde::Deserialize)]
    struct MessageHeader {
        seq: u32,
    }
    serde_json::from_str(text).ok().map(|MessageHeader { seq }| seq)
}
