//! Applies the deny rules to a call's paths before its files are read.

use crate::validated_call::{CallError, ValidatedCall, validate_path_lengths};
use crate::{
    policy::Policy,
    settlement::Settlement,
    verdict::{Refusal, RefusalReason},
};
use hitl_protocol::{
    Call, EpochMillis, Field, FileAccess, FileInfo, Render, Request, RequestBody, RequestId, Rule,
    Screening,
};

pub struct ScreeningEvaluation {
    pub denial: Option<PathDenial>,
    /// True if a deny rule with a `path` applies to this tool and session.
    pub has_path_rules: bool,
}

pub struct PathDenial {
    pub rule: Rule,
    /// `None` if the screening lists no paths, and `rule` denies the whole tool.
    pub path: Option<String>,
}

impl Policy {
    /// Evaluates only the deny rules against `screening`.
    pub fn screen_paths(
        &self,
        screening: &Screening,
        now: EpochMillis,
    ) -> Result<ScreeningEvaluation, CallError> {
        validate_path_lengths(&screening.paths)?;
        let call = ValidatedCall::new(Call {
            session_id: screening.session_id.clone(),
            tool_name: screening.tool_name.clone(),
            cwd: screening.cwd.clone(),
            agent: screening.agent.clone(),
            ..Call::default()
        })?;
        let denial = self.find_denied_path(&call, screening, now);
        Ok(ScreeningEvaluation {
            denial: denial.map(|(rule, path)| PathDenial { rule, path }),
            has_path_rules: self.has_path_denials(&call, now),
        })
    }
}

impl PathDenial {
    /// Returns the refusal with no id, for a client that screens paths while no host is running.
    pub fn to_refusal(&self, screening: &Screening) -> Refusal {
        Refusal::new(None, &screening.tool_name, self.build_reason(screening.access))
    }

    fn build_reason(&self, access: FileAccess) -> RefusalReason {
        let rule = Box::new(self.rule.clone());
        match access {
            FileAccess::Search => {
                RefusalReason::SearchDenied { rule, path: self.path.clone().unwrap_or_default() }
            }
            FileAccess::Read | FileAccess::Write => RefusalReason::Denied { rule },
        }
    }

    /// Builds the request and the settlement to log. The request has no file contents, and has the
    /// denied path only if `includes_path`.
    pub fn into_settlement(
        self,
        screening: &Screening,
        id: RequestId,
        now: EpochMillis,
        includes_path: bool,
    ) -> (Request, Settlement) {
        let mut request = Request {
            id,
            session_id: screening.session_id.clone(),
            tool_name: screening.tool_name.clone(),
            agent: screening.agent.clone(),
            cwd: screening.cwd.clone(),
            created_at: now,
            ..Request::default()
        };
        let reason = self.build_reason(screening.access);
        if let Some(path) = self.path.filter(|path| includes_path && !path.is_empty()) {
            let is_write = screening.access == FileAccess::Write;
            request.body = if is_write { RequestBody::Edit } else { RequestBody::Call };
            request.fields.push(Field {
                param: "path".into(),
                title: "path".into(),
                render: Render::Text,
                value: Some(path),
                file: is_write.then(FileInfo::default),
                ..Field::default()
            });
        }
        let settlement = Settlement::new_denied(&request, self.rule, reason);
        (request, settlement)
    }
}
