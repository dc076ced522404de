//! Traverses the parser's syntax tree. Only lists and pipelines of simple commands are plain.

use super::{CommandLine, Expansion, SimpleCommand, Word};
use brush_parser::ast::{
    self, AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, CompoundList,
    IoFileRedirectKind as RedirectKind, IoFileRedirectTarget as Target, IoRedirect,
};
use brush_parser::word::{Parameter, ParameterExpr, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};
use hitl_protocol::UnparsedReason;

type VisitResult = Result<(), UnparsedReason>;

pub(super) fn parse_line(text: &str) -> Result<CommandLine, UnparsedReason> {
    let mut line = CommandLine::default();
    line.visit_program(text)?;
    line.commands.retain(|command| !command.words.is_empty());
    Ok(line)
}

impl CommandLine {
    fn visit_program(&mut self, text: &str) -> VisitResult {
        let program = Parser::new(text.as_bytes(), &ParserOptions::default()).parse_program();
        program
            .map_err(|_| UnparsedReason::Syntax)?
            .complete_commands
            .iter()
            .try_for_each(|list| self.visit_list(list))
    }

    fn visit_list(&mut self, list: &CompoundList) -> VisitResult {
        for ast::CompoundListItem(chain, _) in &list.0 {
            let rest = chain
                .additional
                .iter()
                .map(|(AndOr::And(next_pipeline) | AndOr::Or(next_pipeline))| next_pipeline);
            for pipeline in std::iter::once(&chain.first).chain(rest) {
                self.has_complex_syntax |= pipeline.timed.is_some() || pipeline.bang;
                pipeline.seq.iter().try_for_each(|command| self.visit_command(command))?;
            }
        }
        Ok(())
    }

    fn visit_command(&mut self, command: &Command) -> VisitResult {
        let (body, redirects) = match command {
            Command::Simple(simple_command) => return self.visit_simple_command(simple_command),
            Command::Compound(body, redirects) => (Some(body), redirects),
            Command::Function(function) => (Some(&function.body.0), &function.body.1),
            Command::ExtendedTest(test, redirects) => {
                self.visit_test(&test.expr)?;
                (None, redirects)
            }
        };
        self.has_complex_syntax = true;
        body.into_iter().try_for_each(|body| self.visit_compound(body))?;
        redirects
            .iter()
            .flat_map(|list| &list.0)
            .try_for_each(|redirect| self.visit_redirect(redirect))
    }

    fn visit_compound(&mut self, compound: &CompoundCommand) -> VisitResult {
        match compound {
            // The parser reads `( ( cmd ) )` as arithmetic, where bash runs the command.
            CompoundCommand::Arithmetic(_) | CompoundCommand::ArithmeticForClause(_) => {
                Err(UnparsedReason::TooComplex)
            }
            CompoundCommand::BraceGroup(group) => self.visit_list(&group.list),
            CompoundCommand::Subshell(subshell) => self.visit_list(&subshell.list),
            CompoundCommand::Coprocess(coprocess) => self.visit_command(&coprocess.body),
            CompoundCommand::ForClause(clause) => {
                self.visit_words(clause.values.iter().flatten())?;
                self.visit_list(&clause.body.list)
            }
            CompoundCommand::CaseClause(clause) => {
                self.visit_word(&clause.value)?;
                clause.cases.iter().try_for_each(|case| {
                    self.visit_words(&case.patterns)?;
                    case.cmd.iter().try_for_each(|list| self.visit_list(list))
                })
            }
            CompoundCommand::IfClause(clause) => {
                let else_branches = clause.elses.iter().flatten();
                let else_branches =
                    else_branches.flat_map(|branch| branch.condition.iter().chain([&branch.body]));
                [&clause.condition, &clause.then]
                    .into_iter()
                    .chain(else_branches)
                    .try_for_each(|list| self.visit_list(list))
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.visit_list(&clause.0)?;
                self.visit_list(&clause.1.list)
            }
        }
    }

    fn visit_test(&mut self, test: &ast::ExtendedTestExpr) -> VisitResult {
        use ast::ExtendedTestExpr::{And, BinaryTest, Not, Or, Parenthesized, UnaryTest};
        match test {
            And(left, right) | Or(left, right) => {
                self.visit_test(left).and_then(|()| self.visit_test(right))
            }
            Not(inner) | Parenthesized(inner) => self.visit_test(inner),
            UnaryTest(_, word) => self.visit_words([word]),
            BinaryTest(_, left, right) => self.visit_words([left, right]),
        }
    }

    fn visit_simple_command(&mut self, simple_command: &ast::SimpleCommand) -> VisitResult {
        for item in simple_command.prefix.iter().flat_map(|prefix| &prefix.0) {
            self.has_complex_syntax |= !matches!(item, Item::IoRedirect(_));
            self.visit_item(item)?;
        }
        // The index is reserved first, so that the command precedes those substituted in its arguments.
        let index = self.commands.len();
        self.commands.push(SimpleCommand { words: Vec::new() });
        let Some(name) = &simple_command.word_or_name else {
            self.has_complex_syntax = true;
            return Ok(());
        };
        let mut words = vec![self.visit_word(name)?];
        self.has_complex_syntax |= words[0].expansion > Expansion::Home && words[0].source != "[";
        let mut follows_combined_redirect = false;
        for item in simple_command.suffix.iter().flat_map(|suffix| &suffix.0) {
            if let Some(word) = self.visit_item(item)? {
                // In dash, `&>` ends the command, and the following words start another.
                self.has_complex_syntax |= follows_combined_redirect;
                words.push(word);
            } else {
                follows_combined_redirect |=
                    matches!(item, Item::IoRedirect(IoRedirect::OutputAndError(..)));
                // `{NAME}>file` assigns a descriptor to NAME, but parses as an argument.
                self.has_complex_syntax |=
                    words.last().is_some_and(|word| word.source.starts_with('{'));
            }
        }
        self.commands[index].words = words;
        Ok(())
    }

    fn visit_item(&mut self, item: &Item) -> Result<Option<Word>, UnparsedReason> {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => self.visit_word(word).map(Some),
            Item::IoRedirect(redirect) => self.visit_redirect(redirect).map(|()| None),
            Item::ProcessSubstitution(_, subshell) => {
                self.has_complex_syntax = true;
                self.visit_list(&subshell.list)?;
                let source = item.to_string();
                Ok(Some(Word { value: source.clone(), source, expansion: Expansion::Unknown }))
            }
        }
    }

    fn visit_redirect(&mut self, redirect: &IoRedirect) -> VisitResult {
        let (kind, target) = match redirect {
            IoRedirect::File(_, _, Target::Fd(_)) => return Ok(()),
            IoRedirect::File(_, kind, Target::Filename(word) | Target::Duplicate(word)) => {
                (kind, word)
            }
            IoRedirect::OutputAndError(word, _) => (&RedirectKind::Write, word),
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => {
                self.has_complex_syntax = true;
                return self.visit_list(&subshell.list);
            }
            IoRedirect::HereDocument(..) | IoRedirect::HereString(..) => {
                return Err(UnparsedReason::TooComplex);
            }
        };
        let target = self.visit_word(target)?;
        let is_descriptor =
            target.source == "-" || target.source.bytes().all(|byte| byte.is_ascii_digit());
        match kind {
            _ if target.is_literal() && target.value == "/dev/null" => {}
            RedirectKind::DuplicateInput | RedirectKind::DuplicateOutput if is_descriptor => {}
            // Reading `/dev/tcp/…` opens a connection.
            RedirectKind::Read | RedirectKind::DuplicateInput => {
                self.has_complex_syntax |=
                    target.expansion > Expansion::Home || target.value.starts_with("/dev/");
                self.input_files.push(target);
            }
            _ => self.output_files.push(target),
        }
        Ok(())
    }

    fn visit_words<'a>(&mut self, words: impl IntoIterator<Item = &'a ast::Word>) -> VisitResult {
        words.into_iter().try_for_each(|word| self.visit_word(word).map(drop))
    }

    fn visit_word(&mut self, word: &ast::Word) -> Result<Word, UnparsedReason> {
        let pieces = brush_parser::word::parse(&word.value, &ParserOptions::default());
        let mut word =
            Word { source: word.value.clone(), value: String::new(), expansion: Expansion::None };
        self.visit_pieces(&pieces.map_err(|_| UnparsedReason::Syntax)?, false, &mut word)?;
        Ok(word)
    }

    fn visit_pieces(
        &mut self,
        pieces: &[WordPieceWithSource],
        is_quoted: bool,
        word: &mut Word,
    ) -> VisitResult {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let source = word.source.get(*start_index..*end_index).unwrap_or_default().to_owned();
            let (text, expansion) = match piece {
                WordPiece::Text(text) => {
                    // `!(cmd)` parses as one word, and zsh runs code from `*(e:…:)` and `$a[…]`.
                    self.has_complex_syntax |= !is_quoted && text.contains('(')
                        || word.expansion == Expansion::Unknown && text.starts_with('[');
                    let is_pattern =
                        !is_quoted && text != "{}" && text.contains(['*', '?', '[', '{']);
                    (text.as_str(), if is_pattern { Expansion::Pattern } else { Expansion::None })
                }
                WordPiece::SingleQuotedText(text) => (text.as_str(), Expansion::None),
                WordPiece::EscapeSequence(text) => {
                    (text.get(1..).unwrap_or_default(), Expansion::None)
                }
                WordPiece::DoubleQuotedSequence(inner) => {
                    self.visit_pieces(inner, true, word)?;
                    continue;
                }
                WordPiece::TildeExpansion(_) => (source.as_str(), Expansion::Home),
                WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                    parameter:
                        Parameter::Named(_) | Parameter::Positional(_) | Parameter::Special(_),
                    indirect: false,
                }) => (source.as_str(), Expansion::Unknown),
                other => {
                    self.has_complex_syntax = true;
                    match other {
                        WordPiece::CommandSubstitution(inner)
                        | WordPiece::BackquotedCommandSubstitution(inner) => {
                            self.visit_program(inner)?
                        }
                        WordPiece::GettextDoubleQuotedSequence(inner) => {
                            self.visit_pieces(inner, true, &mut word.clone())?;
                        }
                        _ => {}
                    }
                    (source.as_str(), Expansion::Unknown)
                }
            };
            word.value.push_str(text);
            word.expansion = word.expansion.max(expansion);
        }
        Ok(())
    }
}
