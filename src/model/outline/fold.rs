//! Fits an outline into a budget. What is far from the candidates is folded into a line that says what it holds, and
//! whose numbers a reader can ask for. Folding never changes an element's number.

use std::{cell::OnceCell, fmt::Write, ops::Range};

use super::{Line, NUMBER, Outline, tree::Sort};
use crate::text::clip;

/// How soon a line is shown: the lower, the sooner.
mod turn {
    pub const ASKED_FOR: u32 = 0;
    /// For a candidate, times its place in the ranking, and for a line near it, times their distance.
    pub const PER_RANK: u32 = 2;
    pub const PER_LINE: u32 = 6;
    pub const IN_POPUP: u32 = 20;
    pub const CONTROL: u32 = 40;
    pub const TEXT: u32 = 50;
    /// These are added.
    pub const LONG_TEXT: u32 = 12;
    pub const LATE_ROW: u32 = 25;
    pub const COVERED: u32 = 40;
    pub const SEEN: u32 = 1_000;
}

/// The rows of a list after this many say little that is new, unless a leading candidate is among them.
const LEADING_ROWS: usize = 3;
const LEADING_CANDIDATES: usize = 3;
/// How many lines on either side of a candidate count as near it.
const NEAR_LINES: usize = 6;
const LONG_TEXT_BYTES: usize = 80;
/// A fold quotes this many of its texts, each to this many characters.
const GISTS: usize = 3;
const GIST_CHARACTERS: usize = 22;
/// A single line of no more bytes is shorter than its fold.
const SHORTER_THAN_FOLD: usize = 40;
/// No line costs less, whatever the unit.
const CHEAPEST_LINE: usize = 3;

/// What to keep in sight.
#[derive(Clone, Default)]
pub struct Focus {
    /// The lines of the candidates, best first.
    pub candidates: Vec<usize>,
    /// Text is more likely meant than a control.
    pub is_for_reading: bool,
    /// Lines that a reader has asked for.
    pub asked_for: Vec<Range<usize>>,
    /// For each line, whether the reader has been shown it before. Empty for a first look.
    pub seen: Vec<bool>,
}

/// An outline as it is shown.
#[derive(Clone, Default)]
pub struct View {
    pub text: String,
    /// For each line.
    pub shown: Vec<bool>,
    /// The lines of each fold.
    pub folds: Vec<Range<usize>>,
}

impl Outline {
    /// As much as `cost` values at no more than `room`. The elements are numbered from `first_number`.
    pub fn view(&self, focus: &Focus, first_number: usize, room: usize, cost: &dyn Fn(&str) -> usize) -> View {
        let order = OnceCell::new();
        let with = |count: usize| {
            let mut shown = vec![count >= self.lines.len(); self.lines.len()];
            if count < self.lines.len() {
                order.get_or_init(|| self.order(focus))[..count].iter().for_each(|&at| self.show(at, &mut shown));
            }
            self.write_view(shown, first_number)
        };
        let fits = |view: &View| {
            let mut sums = view.text.split_inclusive('\n').scan(0, |sum, line| {
                *sum += cost(line);
                Some(*sum)
            });
            sums.all(|sum| sum <= room)
        };
        let most = self.lines.len().min(room / CHEAPEST_LINE);
        let fullest = with(most);
        if fits(&fullest) {
            return fullest;
        }
        let (mut fitting, mut failing) = (0, most);
        while failing - fitting > 1 {
            let middle = (fitting + failing) / 2;
            *(if fits(&with(middle)) { &mut fitting } else { &mut failing }) = middle;
        }
        with(fitting)
    }

    /// If an element is folded, the lines of its fold from that element on.
    pub fn folded_from(&self, view: &View, index: usize) -> Option<Range<usize>> {
        let line = self.elements.get(index)?.1;
        view.folds.iter().find(|fold| fold.contains(&line)).map(|fold| line..fold.end)
    }

    /// The lines of the list that holds a line, or else of the group that does.
    pub fn list_around(&self, line: usize) -> Range<usize> {
        let row = self.lineage(line).find(|&at| self.lines[at].sort.is_row()).unwrap_or(line);
        self.lines[row].parent.map_or(0..self.lines.len(), |list| list..self.lines[list].end)
    }

    fn lineage(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(line), |&at| self.lines[at].parent)
    }

    /// Every line, the most wanted first.
    fn order(&self, focus: &Focus) -> Vec<usize> {
        let leading = focus.candidates.iter().take(LEADING_CANDIDATES);
        let leading_lists: Vec<Range<usize>> = leading.map(|&line| self.list_around(line)).collect();
        // What each line inherits from those that hold it: whether it is in a popup, and in a late row.
        let mut inherited: Vec<(bool, bool)> = Vec::with_capacity(self.lines.len());
        let mut turns = Vec::with_capacity(self.lines.len());
        for (at, line) in self.lines.iter().enumerate() {
            let (in_popup, is_late) = line.parent.map_or((false, false), |parent| inherited[parent]);
            let is_late = is_late || (line.nth > LEADING_ROWS && !leading_lists.iter().any(|list| list.contains(&at)));
            let in_popup = in_popup || line.sort == Sort::Popup;
            inherited.push((in_popup, is_late));
            let is_text = matches!(line.sort, Sort::Text | Sort::Run | Sort::Picture);
            let base = match line.sort {
                _ if in_popup => turn::IN_POPUP,
                Sort::Control if focus.is_for_reading => turn::TEXT,
                _ if is_text && !focus.is_for_reading => turn::TEXT,
                _ => turn::CONTROL,
            };
            let is_long = is_text && line.text.len() > LONG_TEXT_BYTES;
            let additions = [(is_long, turn::LONG_TEXT), (is_late, turn::LATE_ROW), (line.is_covered, turn::COVERED)];
            turns.push(base + additions.iter().filter(|(holds, _)| *holds).map(|(_, added)| added).sum::<u32>());
        }
        for (rank, &line) in (1..).zip(&focus.candidates) {
            for (at, own) in
                turns.iter_mut().enumerate().take(line + NEAR_LINES + 1).skip(line.saturating_sub(NEAR_LINES))
            {
                *own = (*own).min(turn::PER_RANK * rank + turn::PER_LINE * at.abs_diff(line) as u32);
            }
        }
        focus.asked_for.iter().flat_map(Range::clone).for_each(|at| turns[at] = turn::ASKED_FOR);
        // The leading candidates stay in sight, to be compared with what is new.
        let is_leading = |at| focus.candidates.iter().take(LEADING_CANDIDATES).any(|&line| line == at);
        for at in (0..focus.seen.len()).filter(|&at| focus.seen[at]) {
            turns[at] = if is_leading(at) { turn::ASKED_FOR } else { turns[at] + turn::SEEN };
        }
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by_key(|&at| (turns[at], !is_leading(at)));
        order
    }

    /// Shows a line, with those that hold it and the heading or the columns that each of them starts with.
    fn show(&self, line: usize, shown: &mut [bool]) {
        for at in self.lineage(line) {
            if std::mem::replace(&mut shown[at], true) {
                break;
            }
            let opening = self.lines[at + 1..self.lines[at].end].first();
            if opening.is_some_and(|first| matches!(first.sort, Sort::Columns | Sort::Heading)) {
                shown[at + 1] = true;
            }
        }
    }

    fn write_view(&self, mut shown: Vec<bool>, first_number: usize) -> View {
        let (mut text, mut folds, mut at) = (String::new(), Vec::new(), 0);
        while let Some(line) = self.lines.get(at) {
            let within = line.parent.map_or(self.lines.len(), |parent| self.lines[parent].end);
            let end = (at..within).find(|&next| shown[next]).unwrap_or(within);
            text.extend(std::iter::repeat_n(' ', line.depth));
            if end == at || (end == at + 1 && line.text.len() <= SHORTER_THAN_FOLD) {
                let mut pieces = line.text.split(NUMBER);
                text.extend(pieces.next());
                for (index, piece) in line.elements.clone().zip(pieces) {
                    let _ = write!(text, "{}{piece}", first_number + index);
                }
                shown[at] = true;
                at += 1;
            } else {
                write_fold(&self.lines[at..end], first_number, &mut text);
                folds.push(at..end);
                at = end;
            }
            text.push('\n');
        }
        View { text, shown, folds }
    }
}

/// Such as `folded 120-180, 12 rows: "Ann", "Bob", "Zoe"`.
fn write_fold(lines: &[Line], first_number: usize, text: &mut String) {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    let numbers = first_number + first.elements.start..first_number + last.elements.end;
    let _ = match numbers.is_empty() {
        true => write!(text, "folded text"),
        false => write!(text, "folded {}-{}", numbers.start, numbers.end - 1),
    };
    let rows = lines.iter().filter(|line| line.depth == first.depth && line.sort.is_row()).count();
    if rows > 1 {
        let _ = write!(text, ", {rows} rows");
    }
    let telling = |is_wanted: &dyn Fn(&Line) -> bool| -> Vec<&str> {
        lines.iter().filter(|line| !line.gist.is_empty() && is_wanted(line)).map(|line| line.gist.as_str()).collect()
    };
    let mut gists = telling(&|line| line.sort == Sort::Heading);
    if gists.len() < GISTS {
        gists = telling(&|line| line.depth == first.depth || line.sort == Sort::Heading);
    }
    gists.dedup();
    let count = gists.len().min(GISTS);
    for nth in 0..count {
        let gist = gists[nth * (gists.len() - 1) / (count - 1).max(1)];
        let _ = write!(text, "{} \"{}\"", if nth == 0 { ":" } else { "," }, clip(gist, GIST_CHARACTERS));
    }
}
