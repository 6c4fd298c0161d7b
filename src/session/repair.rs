//! Describes the result of repairing the history.

use crate::document::{Document, Text, text};
use crate::notation::sanitize_text;
use crate::storage::{RepairReport, RepairResult};

pub fn describe_repair(result: &RepairResult) -> Document {
    match result {
        RepairResult::NoHistory => "There is no history, so there is nothing to repair.".into(),
        RepairResult::NotDamaged { attempt_count } => text!(
            "The history is not damaged. It holds {}.",
            Text::format_count_with_noun(*attempt_count, "attempt")
        )
        .into(),
        RepairResult::Repaired(report) => describe_repair_report(report),
    }
}

fn describe_repair_report(report: &RepairReport) -> Document {
    let from_backup = text!(", {} of them from a backup", report.backup_attempt_count);
    let recovered = text!(
        "Recovered {}{}.",
        Text::format_count_with_noun(report.attempt_count, "attempt"),
        from_backup.include_if(report.backup_attempt_count > 0)
    );
    let lost_attempts = text!(
        "At least {} could not be read.",
        Text::format_count_with_noun(report.lost_attempt_count, "attempt")
    )
    .include_if(report.lost_attempt_count > 0);
    let lost_papers = text!("A paused paper, if you had one, may have been lost.")
        .include_if(report.may_have_lost_papers);
    let lost_latest_attempts = text!("Your latest attempts may be missing.")
        .include_if(report.may_have_lost_latest_attempts);
    let lost_exam_date = text!("If you had set an exam date, set it again.")
        .include_if(report.may_have_lost_exam_date);
    let backup_advice = report.unused_backup_path.as_ref().map(|path| {
        Text::verbatim(format!(
            "To restore the latest backup, run `agent-tutor history merge \"{}\"`.",
            sanitize_text(&path.display().to_string())
        ))
    });
    let damaged_path = sanitize_text(&report.damaged_path.display().to_string());
    Document::from(Text::join(
        [
            recovered,
            lost_attempts,
            lost_latest_attempts,
            lost_papers,
            lost_exam_date,
        ],
        " ",
    ))
    .with_paragraph(backup_advice)
    .with_paragraph(text!(
        "The damaged file is kept at {}",
        Text::verbatim(damaged_path)
    ))
}
