//! `pack check`: generates each template for many variants and seeds, and collects the diagnostics.

mod guessability;
mod self_consistency;
mod template_report;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::self_consistency::find_marking_inconsistency;
pub use self::template_report::TemplateCheckReport;
use super::origin::PackOrigin;
use super::parse::ParsedPack;
use super::{Pack, Template, built_in};
use crate::model::RunElement;
use crate::solver::ProgressCounter;
use crate::source::{Diagnostic, DiagnosticReport, SourceFile};

pub struct PackCheckReport {
    /// The templates and assignments that could be parsed.
    pub pack: Pack,
    pub source: Arc<SourceFile>,
    pub template_reports: Vec<TemplateCheckReport>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl PackCheckReport {
    pub const DEFAULT_SEED_COUNT: u64 = 100;

    /// `default_id` applies if `source` states no id.
    pub fn check_source(
        source: SourceFile,
        default_id: &str,
        seed_count: u64,
        progress: &ProgressCounter,
    ) -> Result<Self, DiagnosticReport> {
        let parsed = ParsedPack::parse(source, default_id, PackOrigin::File)?;
        Ok(Self::new(parsed, seed_count, progress))
    }

    /// Returns one report for each file in `questions/`.
    pub fn check_built_in_packs(seed_count: u64) -> impl Iterator<Item = Self> {
        built_in::parse_topic_packs()
            .map(move |parsed| Self::new(parsed, seed_count, &ProgressCounter::default()))
    }

    fn new(parsed: ParsedPack, seed_count: u64, progress: &ProgressCounter) -> Self {
        let templates = &parsed.pack.templates;
        for template in templates {
            progress.add_total_work(if template.has_variants { seed_count } else { 1 });
        }
        let template_reports: Vec<_> = templates
            .par_iter()
            .map(|template| {
                TemplateCheckReport::check_template(template, seed_count, |_| {
                    progress.add_completed_work(1);
                })
            })
            .collect();

        let mut diagnostics = parsed.diagnostics;
        for report in &template_reports {
            // Templates that share a world report the same errors.
            Diagnostic::append_with_new_spans(&mut diagnostics, report.errors.clone());
        }
        diagnostics.extend(
            template_reports
                .iter()
                .flat_map(TemplateCheckReport::collect_warnings),
        );
        diagnostics.extend(find_unparameterized_templates_warning(templates));
        let action_warnings = templates
            .iter()
            .filter_map(|template| find_action_without_transition_warning(template));
        diagnostics.extend(action_warnings.unique_by(|warning| warning.message.clone()));
        Self {
            pack: parsed.pack,
            source: parsed.source,
            template_reports,
            diagnostics,
        }
    }

    pub fn has_no_errors(&self) -> bool {
        self.diagnostics
            .iter()
            .all(|diagnostic| diagnostic.is_warning)
    }

    /// Returns `None` if there are no errors or warnings.
    pub fn render_diagnostics(&self) -> Option<DiagnosticReport> {
        (!self.diagnostics.is_empty())
            .then(|| DiagnosticReport::new(&self.source, self.diagnostics.clone()))
    }
}

/// Warns of an action that an agent in the template's world takes, and that no transition lists.
fn find_action_without_transition_warning(template: &Template) -> Option<Diagnostic> {
    let scenario = template
        .scenario_config
        .world_file
        .as_ref()?
        .representative_variant();
    let transitions = scenario.world.transitions.entries();
    let listed_actions: FxHashSet<_> = transitions
        .iter()
        .filter_map(|(pattern, _)| pattern.elements.last())
        .collect();
    if listed_actions.is_empty() {
        return None;
    }
    for agent in &scenario.agents {
        let mut actions = agent.agent.list_rule_actions().into_iter();
        if let Some(action) =
            actions.find(|&action| !listed_actions.contains(&RunElement::from(action)))
        {
            let message = format!(
                "no transition has the action “{}”, so it ends any run in which {} takes it",
                scenario.names.name_of(action),
                agent.name
            );
            let fix = "correct its spelling, or add a transition for it that gives []";
            return Some(Diagnostic::new_warning(template.span.clone(), message, fix));
        }
    }
    None
}

/// Returns one warning that covers every written question with no parameters.
fn find_unparameterized_templates_warning(templates: &[Arc<Template>]) -> Option<Diagnostic> {
    let constant_templates = templates
        .iter()
        .filter(|template| !template.has_variants && template.is_auto_marked())
        .collect_vec();
    let span = constant_templates.first()?.span.clone();
    let ids = constant_templates
        .iter()
        .map(|template| &template.id)
        .join(", ");
    let message = if constant_templates.len() == 1 {
        format!("{ids} has no variety: it is always the same question")
    } else {
        format!("these have no variety, as each is always the same question: {ids}")
    };
    let fix = "if a learner should not be able to remember the answer, add parameters with vary";
    Some(Diagnostic::new_warning(span, message, fix))
}
