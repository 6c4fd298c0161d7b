//! Builds the question on soundness and completeness from what is known of an algorithm.

use crate::exercise::prelude::*;

const SWAPS_PROPERTIES: MistakeKind =
    MistakeKind::new("swaps-sound-complete", "swapping sound and complete");
const COUNTS_BOTTOM_AS_UNSOUND: MistakeKind =
    MistakeKind::new("bottom-is-unsound", "counting “no agent” against soundness");
const COUNTS_BOTTOM_AS_INCOMPLETE: MistakeKind = MistakeKind::new(
    "bottom-is-incomplete",
    "counting “no agent” on an impossible task against completeness",
);
const COUNTS_FAILURE_AS_INCOMPLETE: MistakeKind = MistakeKind::new(
    "failure-is-incomplete",
    "counting a failing agent against completeness",
);
const OVERLOOKS_COUNTEREXAMPLE: MistakeKind = MistakeKind::new(
    "overlooks-a-case",
    "overlooking the case that breaks a property",
);

#[derive(Clone, Copy)]
pub(super) struct SoundnessAndCompleteness {
    pub is_sound: bool,
    pub is_complete: bool,
}

/// The tasks for which the evidence settles the [`SoundnessAndCompleteness`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EvidenceScope {
    AllTasks,
    TriedTasks,
}

/// What is known of an algorithm, and why it has or lacks each property.
pub(super) struct AlgorithmEvidence {
    pub properties: SoundnessAndCompleteness,
    pub scope: EvidenceScope,
    pub statement: Document,
    /// The solution steps that come before the conclusions.
    pub analysis_steps: Vec<SolutionStep>,
    pub soundness_reason: Text,
    pub completeness_reason: Text,
    /// Whether the algorithm returns ⊥ for an unsolvable task.
    pub rejects_unsolvable_task: bool,
}

impl AlgorithmEvidence {
    pub(super) fn into_question(self) -> Question {
        let SoundnessAndCompleteness {
            is_sound,
            is_complete,
        } = self.properties;
        let parts = self.build_parts();
        let conclusion_steps = self.build_conclusion_steps();
        Question::from_parts(self.statement, parts)
            .with_multi_part_mistake(
                SWAPS_PROPERTIES,
                vec![is_complete.into(), is_sound.into()],
                "That is what you get if the two are swapped. Sound: whatever it returns works. \
                 Complete: it finds an agent whenever there is one.",
            )
            .with_steps(self.analysis_steps)
            .with_steps(conclusion_steps)
            .with_hint(
                "For soundness, look only at where it returns an agent. For completeness, look \
                 only at where it returns ⊥.",
            )
    }

    fn build_parts(&self) -> Vec<Part> {
        let text = text!("Is it sound{}?", self.format_scope());
        let soundness = AnswerPrompt::yes_no("sound", text, self.properties.is_sound)
            .with_yes_no_words(&["sound"], &["unsound"])
            .with_known_wrong_answers([self.build_soundness_mistake()]);
        let text = text!("Is it complete{}?", self.format_scope());
        let completeness = AnswerPrompt::yes_no("complete", text, self.properties.is_complete)
            .with_yes_no_words(&["complete"], &["incomplete"])
            .with_known_wrong_answers([self.build_completeness_mistake()]);
        vec![soundness.into(), completeness.into()]
    }

    fn build_soundness_mistake(&self) -> KnownWrongAnswer {
        let reason = &self.soundness_reason;
        if self.properties.is_sound {
            let feedback = text!("Returning ⊥ never counts against soundness. {}", reason);
            COUNTS_BOTTOM_AS_UNSOUND.into_known_wrong_answer(false, feedback)
        } else {
            OVERLOOKS_COUNTEREXAMPLE.into_known_wrong_answer(true, reason)
        }
    }

    fn build_completeness_mistake(&self) -> KnownWrongAnswer {
        let reason = &self.completeness_reason;
        if !self.properties.is_complete {
            OVERLOOKS_COUNTEREXAMPLE.into_known_wrong_answer(true, reason)
        } else if self.rejects_unsolvable_task {
            let feedback = text!(
                "⊥ is the right result when no agent can succeed. {}",
                reason
            );
            COUNTS_BOTTOM_AS_INCOMPLETE.into_known_wrong_answer(false, feedback)
        } else {
            let feedback = text!(
                "A failing agent counts against soundness, not completeness. {}",
                reason
            );
            COUNTS_FAILURE_AS_INCOMPLETE.into_known_wrong_answer(false, feedback)
        }
    }

    fn build_conclusion_steps(&self) -> Vec<SolutionStep> {
        let SoundnessAndCompleteness {
            is_sound,
            is_complete,
        } = self.properties;
        let format_verb = |has_property| if has_property { "is" } else { "is not" };
        let soundness = text!(
            "Sound means that every agent it returns succeeds. {} So it {} sound{}.",
            &self.soundness_reason,
            format_verb(is_sound),
            self.format_scope()
        );
        let completeness = text!(
            "Complete means that it returns an agent whenever one can succeed. {} So it {} \
             complete{}.",
            &self.completeness_reason,
            format_verb(is_complete),
            self.format_scope()
        );
        let mut steps = vec![
            SolutionStep::new(soundness).into_key_step(),
            SolutionStep::new(completeness).into_key_step(),
        ];
        if self.scope == EvidenceScope::TriedTasks && (is_sound || is_complete) {
            steps.push(SolutionStep::new(
                "Trials prove a property only for the tasks that were tried. On another, it could \
                 still go wrong.",
            ));
        }
        steps
    }

    fn format_scope(&self) -> &'static str {
        match self.scope {
            EvidenceScope::AllTasks => "",
            EvidenceScope::TriedTasks => " on these tasks",
        }
    }
}
