//! The home screen: today's plan, and a menu with the recommended item selected.

mod draw;
mod settings;

use itertools::Itertools;

use self::settings::HomeSettingKind;
pub use self::settings::HomeSettings;
use crate::document::Text;
use crate::id::TopicId;
use crate::pack::{InstalledPack, Pack, TemplateFilter};
use crate::scenario::WorldFile;
use crate::session::{PausedPaperSummary, Session, StartActivityRequest};
use crate::source::DiagnosticReport;
use crate::tutor::{
    ActivityMode, Bookmark, Course, CourseProgress, DailyPlan, RecommendedActivity, Score,
};
use crate::ui::tui::keymap::KeyCommand;
use crate::ui::tui::navigation::{CycleDirection, NavigationRequest, ScreenRequest};
use crate::ui::tui::widgets::menu::Menu;

/// An installed pack, and the result of loading it.
pub struct InstalledPackLoadResult {
    pub installed: InstalledPack,
    pub result: Result<Pack, DiagnosticReport>,
}

#[derive(Clone, PartialEq, Eq)]
enum HomeMenuItem {
    RepairHistory,
    Resume,
    /// The assignment with this index in the pack.
    Assignment(usize),
    /// The installed pack with this index or, with `None`, the built-in questions.
    SwitchPack(Option<usize>),
    /// Practice on the topic with this id or, with `None`, on all topics.
    Practice(Option<TopicId>),
    Review,
    Drill,
    Exam,
    ExploreWorld,
    Progress,
    ExamDate,
}

/// The stored activities that the learner can return to.
pub struct ResumableActivities {
    pub practice_bookmark: Option<Bookmark>,
    pub review_bookmark: Option<Bookmark>,
    pub paused_paper: Option<PausedPaperSummary>,
}

/// What [`HomeMenuItem::Resume`] returns to.
enum ResumePoint {
    /// The paused practice or review of this session.
    PausedActivity {
        title: String,
    },
    Bookmark(Box<Bookmark>),
}

impl ResumePoint {
    fn find(session: &Session, bookmark: Option<Bookmark>, course: &Course) -> Option<Self> {
        if matches!(
            session.mode(),
            Some(ActivityMode::Practice | ActivityMode::Review)
        ) {
            let title = match session.active_question() {
                Some(question) => question.instance().template.title.clone(),
                None => "your summary".into(),
            };
            return Some(Self::PausedActivity { title });
        }
        let bookmark =
            bookmark.filter(|bookmark| course.template_for_code(&bookmark.code).is_some())?;
        Some(Self::Bookmark(bookmark.into()))
    }

    fn title(&self) -> &str {
        match self {
            Self::PausedActivity { title } => title,
            Self::Bookmark(bookmark) => &bookmark.title,
        }
    }
}

pub struct HomeScreen<'p> {
    pack: &'p Pack,
    installed_packs: &'p [InstalledPackLoadResult],
    /// The menu can only narrow this selection.
    command_line_selection: TemplateFilter,
    settings: HomeSettings,
    menu_items: Vec<HomeMenuItem>,
    menu: Menu,
    daily_plan: DailyPlan,
    progress: CourseProgress,
    /// The id of each extra unit that has reviews due, with a description of them.
    extra_topics_due: Vec<(TopicId, Text)>,
    resume_point: Option<ResumePoint>,
    paused_paper: Option<PausedPaperSummary>,
    /// A review was left today with a question open.
    has_unfinished_review: bool,
    best_drill_score: Option<Score>,
}

impl<'p> HomeScreen<'p> {
    pub fn new(
        session: &Session<'p>,
        unfinished_work: ResumableActivities,
        selection: TemplateFilter,
        installed_packs: &'p [InstalledPackLoadResult],
        settings: HomeSettings,
    ) -> Self {
        let selection_at_any_level = TemplateFilter {
            level: None,
            ..selection.clone()
        };
        let course = session
            .select_course(&selection_at_any_level)
            .unwrap_or_else(|_| Course::new(&[]));
        // The menu lists the extra units too, unless the command line has narrowed the selection.
        let listed_course = if selection.topics.is_empty() && selection.kind_ids.is_empty() {
            session.build_full_course()
        } else {
            course.clone()
        };
        let study_context = session.study_context();
        let today = session.read_clock().study_day;
        let review_bookmark = unfinished_work.review_bookmark;
        let mut home = Self {
            pack: session.pack(),
            installed_packs,
            command_line_selection: selection,
            settings,
            menu_items: Vec::new(),
            menu: Menu::default(),
            daily_plan: DailyPlan::new(study_context, &course),
            progress: CourseProgress::new(study_context, &listed_course),
            extra_topics_due: DailyPlan::list_extra_unit_reviews(study_context, &listed_course),
            resume_point: ResumePoint::find(
                session,
                unfinished_work.practice_bookmark,
                &listed_course,
            ),
            paused_paper: unfinished_work.paused_paper,
            has_unfinished_review: review_bookmark
                .is_some_and(|bookmark| bookmark.saved_on == today),
            best_drill_score: None,
        };
        home.menu_items = home.build_menu_items(session, &course, &listed_course);
        let recommended_item = home.choose_recommended_item(session);
        let recommended_index = home
            .menu_items
            .iter()
            .position(|item| *item == recommended_item);
        home.menu.selected_index = recommended_index.unwrap_or(0);
        home
    }

    /// Lists the topics of `course` before those that only `listed_course` has.
    fn build_menu_items(
        &self,
        session: &Session,
        course: &Course,
        listed_course: &Course,
    ) -> Vec<HomeMenuItem> {
        let mut items = Vec::new();
        if session.history().is_damaged() {
            items.push(HomeMenuItem::RepairHistory);
        }
        if self.resume_point.is_some() {
            items.push(HomeMenuItem::Resume);
        }
        if session.history().is_scoped_to_pack() && !self.installed_packs.is_empty() {
            items.push(HomeMenuItem::SwitchPack(None));
        } else {
            items.extend(
                (0..self.installed_packs.len())
                    .map(Some)
                    .map(HomeMenuItem::SwitchPack),
            );
        }
        items.extend((0..self.pack.assignments.len()).map(HomeMenuItem::Assignment));
        items.push(HomeMenuItem::Practice(None));
        let topic_ids = course.topic_ids().chain(listed_course.topic_ids()).unique();
        items.extend(topic_ids.map(|id| HomeMenuItem::Practice(Some(id.clone()))));
        items.extend([
            HomeMenuItem::Review,
            HomeMenuItem::Drill,
            HomeMenuItem::Exam,
            HomeMenuItem::ExploreWorld,
            HomeMenuItem::Progress,
            HomeMenuItem::ExamDate,
        ]);
        items
    }

    /// A repair comes first, then unfinished work, and then the plan's recommendation.
    fn choose_recommended_item(&self, session: &Session) -> HomeMenuItem {
        if session.history().is_damaged() {
            return HomeMenuItem::RepairHistory;
        }
        let today = session.read_clock().study_day;
        match &self.resume_point {
            Some(ResumePoint::PausedActivity { .. }) => HomeMenuItem::Resume,
            _ if self.paused_paper.is_some() => HomeMenuItem::Exam,
            _ if self.has_unfinished_review => HomeMenuItem::Review,
            Some(ResumePoint::Bookmark(bookmark)) if bookmark.saved_on == today => {
                HomeMenuItem::Resume
            }
            _ => match self.daily_plan.recommendation() {
                RecommendedActivity::Review => HomeMenuItem::Review,
                RecommendedActivity::MockExam => HomeMenuItem::Exam,
                RecommendedActivity::Practice if self.resume_point.is_some() => {
                    HomeMenuItem::Resume
                }
                RecommendedActivity::Practice if self.pack.assignments.is_empty() => {
                    HomeMenuItem::Practice(None)
                }
                RecommendedActivity::Practice => HomeMenuItem::Assignment(0),
            },
        }
    }

    pub fn settings(&self) -> HomeSettings {
        self.settings
    }

    pub fn set_best_drill_score(&mut self, score: Option<Score>) {
        self.best_drill_score = score;
    }

    fn selected_item(&self) -> &HomeMenuItem {
        &self.menu_items[self.menu.selected_index]
    }

    pub fn selected_topic_id(&self) -> Option<&TopicId> {
        match self.selected_item() {
            HomeMenuItem::Practice(topic_id) => topic_id.as_ref(),
            _ => None,
        }
    }

    /// Returns the setting that Left and Right change on the selected item.
    fn selected_setting(&self) -> Option<HomeSettingKind> {
        match self.selected_item() {
            HomeMenuItem::Practice(_) => Some(HomeSettingKind::Level),
            HomeMenuItem::Drill => Some(HomeSettingKind::DrillDuration),
            // A paused paper keeps its own time limit.
            HomeMenuItem::Exam if self.paused_paper.is_none() => {
                Some(HomeSettingKind::ExamDuration)
            }
            HomeMenuItem::ExploreWorld => Some(HomeSettingKind::ExampleWorld),
            _ => None,
        }
    }

    /// Returns whether `command` would have any effect on the selected item.
    pub fn is_command_enabled(&self, command: KeyCommand) -> bool {
        match command {
            KeyCommand::Left => self.selected_setting().is_some(),
            KeyCommand::OpenLesson => self.selected_topic_id().is_some(),
            _ => true,
        }
    }

    pub fn handle_command(&mut self, command: KeyCommand) -> Option<ScreenRequest> {
        let item = match command {
            KeyCommand::Enter => self.selected_item(),
            KeyCommand::StartReview => &HomeMenuItem::Review,
            KeyCommand::StartDrill => &HomeMenuItem::Drill,
            KeyCommand::StartExam => &HomeMenuItem::Exam,
            KeyCommand::OpenProgress => &HomeMenuItem::Progress,
            KeyCommand::Left => return self.cycle_selected_setting(CycleDirection::Previous),
            KeyCommand::Right => return self.cycle_selected_setting(CycleDirection::Next),
            _ => {
                self.menu.move_selection(command, self.menu_items.len());
                return None;
            }
        };
        self.build_navigation_for_item(item)
            .map(ScreenRequest::Navigate)
    }

    fn cycle_selected_setting(&mut self, direction: CycleDirection) -> Option<ScreenRequest> {
        let setting = self.selected_setting()?;
        self.settings.cycle_value(setting, direction);
        (setting == HomeSettingKind::DrillDuration).then_some(ScreenRequest::LoadBestDrillScore)
    }

    fn build_navigation_for_item(&self, item: &HomeMenuItem) -> Option<NavigationRequest> {
        let start =
            |request| NavigationRequest::StartActivity(request, self.build_template_filter());
        Some(match item {
            HomeMenuItem::RepairHistory => NavigationRequest::RepairHistory,
            HomeMenuItem::Resume => self.build_resume_navigation(),
            HomeMenuItem::Assignment(index) => {
                let assignment = &self.pack.assignments[*index];
                let selection = TemplateFilter {
                    assignment_name: Some(assignment.name.clone()),
                    ..TemplateFilter::default()
                };
                NavigationRequest::StartActivity(
                    StartActivityRequest::from_assignment(assignment),
                    selection,
                )
            }
            HomeMenuItem::SwitchPack(index) => NavigationRequest::SwitchPack(*index),
            HomeMenuItem::Practice(_) => start(StartActivityRequest::DEFAULT_PRACTICE),
            HomeMenuItem::Review => start(StartActivityRequest::Review {
                question_count: None,
            }),
            HomeMenuItem::Drill => start(StartActivityRequest::Drill {
                time_limit: Some(self.settings.drill_time_limit()),
            }),
            HomeMenuItem::Exam if self.paused_paper.is_some() => {
                start(StartActivityRequest::ResumeOrStartExam)
            }
            HomeMenuItem::Exam => start(StartActivityRequest::Exam {
                time_limit: Some(self.settings.exam_time_limit()),
                question_count: None,
            }),
            HomeMenuItem::ExploreWorld => {
                let example = self.settings.example_world();
                NavigationRequest::OpenExplorer {
                    name: example.name.into(),
                    scenario: WorldFile::parse_scenario(&example.to_source_file()).ok()?,
                }
            }
            HomeMenuItem::Progress => NavigationRequest::Progress,
            HomeMenuItem::ExamDate => NavigationRequest::PromptForExamDate,
        })
    }

    /// A selection from the command line overrides that of the bookmark.
    fn build_resume_navigation(&self) -> NavigationRequest {
        let Some(ResumePoint::Bookmark(bookmark)) = &self.resume_point else {
            return NavigationRequest::ResumeActivity;
        };
        let selection = if self.command_line_selection == TemplateFilter::default() {
            &bookmark.selection
        } else {
            &self.command_line_selection
        };
        NavigationRequest::StartActivity(StartActivityRequest::DEFAULT_PRACTICE, selection.clone())
    }

    /// The topic and the level apply only while a practice item is selected.
    fn build_template_filter(&self) -> TemplateFilter {
        let mut selection = self.command_line_selection.clone();
        if let HomeMenuItem::Practice(topic_id) = self.selected_item() {
            selection.level = self.settings.level();
            if let Some(topic_id) = topic_id {
                selection.topics = vec![topic_id.clone()];
            }
        }
        selection
    }
}
