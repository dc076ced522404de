//! Adds the preview of a command or of file changes to a request.

use super::fields::FieldBuilder;
use crate::{rules::executes_stdin, shell::CommandLine};
use hitl_protocol::{
    Action, Command, CommandReport, Diff, Field, FileChange, FileInfo, InnerCommand, ModifyMode,
    Rename, Render, Request, RequestBody,
};
use std::collections::{HashMap, HashSet};

const MAX_TITLE_BYTES: usize = 200;

impl FieldBuilder<'_> {
    /// Returns whether a preview of `action` would reveal one of `hidden_params`.
    pub fn would_reveal_hidden_argument(
        &self,
        action: &Action,
        hidden_params: &HashSet<&str>,
    ) -> bool {
        let shown_params: Vec<&str> = match action {
            Action::Command(command) => {
                self.find_command_param(&command.line).into_iter().collect()
            }
            _ => self.call.previewed_params.iter().map(String::as_str).collect(),
        };
        !hidden_params.is_empty()
            && (shown_params.is_empty()
                || shown_params.iter().any(|name| hidden_params.contains(name)))
    }

    fn find_command_param(&self, line: &str) -> Option<&str> {
        // A `description` may equal the command, but editing it would not change what runs.
        let preferred_params =
            self.call.previewed_params.iter().map(String::as_str).chain(["command"]);
        preferred_params
            .chain(self.arguments.iter_names())
            .find(|name| self.arguments.get_string(name).as_deref() == Some(line))
    }

    pub fn attach_command(
        &self,
        request: &mut Request,
        command: Command,
        line: &CommandLine,
        covered_commands: &[bool],
        uses_command_layout: bool,
    ) {
        request.fields = self.build_fields(&[]);
        let command_param = self
            .find_command_param(&command.line)
            .filter(|name| request.find_field(name).is_some());
        let param = command_param.unwrap_or("(command)").to_owned();
        if command_param.is_none() {
            request
                .fields
                .insert(0, self.build_read_only_field(&param, Render::Text, command.line));
        }
        if uses_command_layout && self.mount.fields.is_none() {
            request.fields.sort_by_key(|field| field.param != param);
            for field in request.fields.iter_mut().filter(|field| field.literal) {
                (field.render, field.literal) = (Render::Text, false);
                field.editable &= field.param == param;
                // The schema's description of the command argument adds no information.
                field.description.take_if(|_| field.param == param);
            }
            if request.title.is_none() {
                request.title = take_description(request, &param)
                    .map(|description| format!("{} · {description}", request.tool_name))
                    .or_else(|| (request.tool_name == command.shell).then_some(command.shell));
            }
        }
        if request.modify == ModifyMode::RunEdited {
            // An edited directory or shell would bypass the rules, which evaluate only the edited line.
            request.fields.iter_mut().for_each(|field| field.editable &= field.param == param);
        }
        let commands = line.commands.iter().zip(covered_commands);
        request.body = RequestBody::Command(CommandReport {
            param,
            cwd: command.cwd,
            commands: commands
                .map(|(command, &is_covered)| InnerCommand {
                    text: command.format_source(),
                    covered: is_covered,
                })
                .collect(),
            writes: line.output_files.iter().map(|word| word.value.clone()).collect(),
            executes_stdin: line.commands.iter().any(executes_stdin),
            unparsed: line.unparsed_reason,
        });
    }

    pub fn attach_files(&self, request: &mut Request, files: Vec<FileChange>) {
        let is_preview_complete = files.iter().all(|file| file.no_preview.is_none() && file.exact);
        let mut argument_fields =
            self.build_fields(if is_preview_complete { &self.call.previewed_params } else { &[] });
        for field in &mut argument_fields {
            // An edited argument would no longer match the preview.
            field.editable = false;
            if field.literal {
                (field.render, field.literal) = (Render::Text, false);
            }
        }
        request.fields = build_file_fields(files).chain(argument_fields).collect();
        request.body = RequestBody::Edit;
    }
}

/// Removes and returns the `description` field's text, if it fits in the title.
fn take_description(request: &mut Request, command_param: &str) -> Option<String> {
    let fits_title = |text: &str| {
        !text.trim().is_empty() && text.len() <= MAX_TITLE_BYTES && !text.contains('\n')
    };
    let index = request.fields.iter().position(|field| {
        field.param == "description"
            && field.param != command_param
            && field.get_text().is_some_and(fits_title)
    })?;
    let field = request.fields.remove(index);
    field.full_value.or(field.value)
}

/// Returns one field for each file, and one for both paths of a rename.
fn build_file_fields(files: Vec<FileChange>) -> impl Iterator<Item = Field> {
    let source_paths: HashSet<_> =
        files.iter().filter_map(|file| file.renamed_from.clone()).collect();
    let (sources, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| source_paths.contains(&file.path));
    let mut sources: HashMap<_, _> =
        sources.into_iter().map(|file| (file.path.clone(), file)).collect();
    files.into_iter().map(move |file| {
        match file.renamed_from.as_ref().and_then(|path| sources.remove(path)) {
            Some(source) => build_rename_field(source, file),
            None => build_file_field(file),
        }
    })
}

fn build_rename_field(source: FileChange, mut destination: FileChange) -> Field {
    // A destination with no preview has a hash only if it is known to exist.
    let destination_exists = destination.hash.as_ref().is_some_and(|hash| !hash.is_empty());
    let overwritten_text = std::mem::replace(&mut destination.before, source.before)
        .or(destination_exists.then(String::new));
    destination.no_preview = source.no_preview.or(destination.no_preview);
    let title = format!("{} → {}", source.path, destination.path);
    let rename =
        Rename { from: source.path, resolved_from: source.resolved_path, overwritten_text };
    let field = build_file_field(destination);
    let file = field.file.map(|info| FileInfo { rename: Some(rename), ..info });
    Field { title, file, ..field }
}

fn build_file_field(file: FileChange) -> Field {
    let info = FileInfo {
        operation: file.get_operation(),
        resolved_path: Some(file.resolved_path).filter(|resolved_path| *resolved_path != file.path),
        is_approximate: !file.exact && file.no_preview.is_none(),
        maybe_draft: file.maybe_draft,
        no_preview: file.no_preview,
        ..FileInfo::default()
    };
    let [old_text, new_text] = [file.before, file.after]
        .map(|text| text.filter(|_| info.no_preview.is_none()).unwrap_or_default());
    Field {
        param: format!("(file) {}", file.path),
        title: file.path.clone(),
        render: Render::Diff,
        diff: Some(Diff { path: Some(file.path), old_text, new_text }),
        file: Some(info),
        ..Field::default()
    }
}
