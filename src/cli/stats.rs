//! The `stats` command.

use std::io::Write;

use indexmap::IndexMap;
use itertools::Itertools;

use super::CliError;
use super::args::StatsArgs;
use super::output_file::{OutputFile, to_overwrite_policy};
use super::study::{PACK_FLAG_NOTE, check_storage_error};
use crate::document::Text;
use crate::export;
use crate::export::{AttemptsCsvWriter, ReconstructedPastAttempt};
use crate::id::{AttemptId, PackId};
use crate::notation::sanitize_text;
use crate::pack::Pack;
use crate::session::Session;
use crate::storage::{PackScope, Store, StoredAttempt};
use crate::tutor::DailyPlan;
use crate::ui::console;
use crate::ui::derivation_report::DerivationReport;

const MAX_LISTED_ATTEMPTS: usize = 10;
const MAX_LISTED_EXAMS: u32 = 5;
/// Without this mark, Excel reads a CSV file in the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub fn run_stats_command(
    session: Session,
    args: StatsArgs,
    output: &mut impl Write,
) -> Result<(), CliError> {
    check_storage_error(&session)?;
    let Some(path) = &args.out else {
        return write_stats(&session, &args, output);
    };
    let file = OutputFile::new(path, to_overwrite_policy(args.force))?;
    let mut bytes = if args.csv {
        BYTE_ORDER_MARK.into()
    } else {
        Vec::new()
    };
    write_stats(&session, &args, &mut bytes)?;
    file.write(bytes)
}

fn write_stats(
    session: &Session,
    args: &StatsArgs,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let store = Store::from_environment()?;
    if args.csv {
        return write_attempts_csv(
            &store,
            session.history().scope(),
            args.name.as_deref(),
            output,
        );
    }
    let text = if args.json {
        export::stats_to_json(session.study_context(), &session.build_full_course()).to_string()
    } else if let Some(attempt_id) = args.attempt {
        let stored = load_attempt(session, &store, AttemptId(attempt_id))?;
        match &args.from {
            Some(target) => format_attempt_derivation(session.pack(), &stored, target)?,
            None => export::format_past_attempt_with_solution(session.pack(), &stored),
        }
    } else {
        format_progress_page(session, &store)?
    };
    Ok(writeln!(output, "{text}")?)
}

fn load_attempt(
    session: &Session,
    store: &Store,
    attempt_id: AttemptId,
) -> Result<StoredAttempt, CliError> {
    let scope = session.history().scope();
    store
        .load_attempts_before(scope, AttemptId(attempt_id.0.saturating_add(1)), 1)?
        .pop()
        .filter(|stored| stored.id == attempt_id)
        .ok_or_else(|| CliError::from_message(format!("there is no attempt {attempt_id}")))
}

fn format_attempt_derivation(
    pack: &Pack,
    stored: &StoredAttempt,
    target: &str,
) -> Result<String, CliError> {
    if let ReconstructedPastAttempt::WithSolution(question) =
        export::reconstruct_past_attempt(pack, &stored.attempt)
        && let Some(marked) = question.as_marked()
    {
        return Ok(DerivationReport::new(marked).format_target(target));
    }
    Err(CliError::from_message(format!(
        "attempt {} has no working, because its question has changed or its pack is not in use",
        stored.id
    )))
}

fn format_progress_page(session: &Session, store: &Store) -> Result<String, CliError> {
    let history = session.history();
    let attempts =
        store.load_attempts_before(history.scope(), AttemptId::MAX, MAX_LISTED_ATTEMPTS)?;
    let exams = store.load_mock_exam_results(history.pack_id(), MAX_LISTED_EXAMS)?;
    let course = session.build_full_course();
    let study_context = session.study_context();
    let page = export::format_stats(study_context, &course, &exams, &attempts);
    if history.is_scoped_to_pack() && DailyPlan::new(study_context, &course).suggests_command() {
        return Ok(format!("{page}\n{PACK_FLAG_NOTE}"));
    }
    Ok(page)
}

/// A file with a `student_name` is for submission, so it includes the attempts on a world file only
/// if `scope` is that world.
fn write_attempts_csv(
    store: &Store,
    scope: PackScope,
    student_name: Option<&str>,
    output: &mut impl Write,
) -> Result<(), CliError> {
    let is_private = |pack_id: &PackId| {
        student_name.is_some() && scope == PackScope::AllPacks && Pack::is_world_pack_id(pack_id)
    };
    let mut csv = AttemptsCsvWriter::new(output, student_name.unwrap_or_default())?;
    let mut counts_by_pack = IndexMap::<PackId, usize>::new();
    let mut private_count = 0;
    for stored in store.iter_attempts(scope) {
        let attempt = stored?.attempt;
        if is_private(&attempt.pack_id) {
            private_count += 1;
        } else {
            csv.write_attempt(&attempt)?;
            *counts_by_pack.entry(attempt.pack_id).or_default() += 1;
        }
    }
    for blanks in store.list_unrecorded_blank_exam_marks(scope)? {
        if !is_private(&blanks.pack_id) {
            csv.write_blank_exam_questions_row(&blanks)?;
            *counts_by_pack.entry(blanks.pack_id).or_default() += 1;
        }
    }
    csv.finish()?;
    if student_name.is_some() {
        writeln!(
            console::stderr(),
            "{}",
            describe_attempt_counts_by_pack(&counts_by_pack, private_count)
        )?;
    }
    Ok(())
}

fn describe_attempt_counts_by_pack(
    counts_by_pack: &IndexMap<PackId, usize>,
    private_count: usize,
) -> String {
    let packs = counts_by_pack.iter().map(|(pack_id, &count)| {
        format!(
            "{} ({})",
            sanitize_text(pack_id.as_str()),
            Text::format_count_with_noun(count, "attempt")
        )
    });
    let mut description = match counts_by_pack.len() {
        0 => "The file holds no attempts.".to_owned(),
        1 => format!("The file holds the pack {}.", packs.format("")),
        _ => format!(
            "The file holds the packs {}. Add --pack ID to hand in only one.",
            packs.format(", ")
        ),
    };
    if private_count > 0 {
        description += &format!(
            " It leaves out {} on your own world files.",
            Text::format_count_with_noun(private_count, "attempt")
        );
    }
    description
}
