# Made-up people, issues and hours, written at a fixed time.
require 'active_support/testing/time_helpers'
extend ActiveSupport::Testing::TimeHelpers
travel_to Time.utc(2024, 3, 4, 9)
ActionMailer::Base.perform_deliveries = false
Redmine::DefaultData::Loader.load('en')
Setting.notified_events = []

admin = User.current = User.find_by!(login: 'admin')
admin.update!(password: 'made-up-password', must_change_passwd: false)
people = ['Ingrid Solheim', 'Tomas Brandt', 'Amara Okafor', 'Yusuf Demir', 'Lena Kovacs'].map do |name|
  first, last = name.split
  User.create!(login: first.downcase, firstname: first, lastname: last, mail: "#{first.downcase}@example.com")
end

project = Project.create!(name: 'Ferry Booking', identifier: 'ferry')
people.zip(%w[Manager Developer Developer]).each do |user, role|
  Member.create!(project: project, user: user, roles: [Role.find_by!(name: role)]) if role
end
version = project.versions.create!(name: 'Summer season')
category = project.issue_categories.create!(name: 'Checkout')

issues = [
  ['Bug', 'Return fare is charged twice', 'In Progress', 'High'],
  ['Feature', 'Reserve space for bicycles', 'New', 'Normal'],
  ['Support', 'Reset the harbour office login', 'Feedback', 'Low'],
  ['Bug', 'Timetable ignores daylight saving', 'New', 'Urgent'],
  ['Feature', 'Send boarding passes by SMS', 'Resolved', 'Normal'],
  ['Bug', 'Cabin map overflows on phones', 'New', 'Low'],
  ['Feature', 'Gift vouchers', 'In Progress', 'Normal']
].each_with_index.map do |(tracker, subject, status, priority), index|
  issue = Issue.create!(
    project: project, tracker: Tracker.find_by!(name: tracker), subject: subject, author: people[0],
    status: IssueStatus.find_by!(name: status), priority: IssuePriority.find_by!(name: priority),
    assigned_to: people[(index + 1) % 3], fixed_version: version, category: category, estimated_hours: 12 + index,
    start_date: Date.new(2024, 3, 4), description: 'Reported by the ticket desk at the north pier.'
  )
  travel 1.hour
  issue
end

IssueRelation.create!(issue_from: issues[0], issue_to: issues[6], relation_type: 'relates')
people.first(2).each { |user| issues[0].add_watcher(user) }
{ people[1] => 'It only happens with saved cards.', people[2] => 'Refunds are on their way.' }.each do |user, note|
  issue = Issue.find(issues[0].id)
  issue.init_journal(user, note)
  issue.update!(done_ratio: issue.done_ratio + 20)
  travel 1.hour
end

[
  [0, 2.5, 'Traced the payment calls'], [1, 4, 'Sketched the deck plan'], [3, 1.25, 'Compared time zones'],
  [4, 6, 'Tried the gateway'], [6, 3, 'Drafted the terms']
].each_with_index do |(issue, hours, comments), index|
  TimeEntry.create!(
    issue: issues[issue], user: people[index % 3], author: admin, hours: hours, comments: comments,
    spent_on: Date.new(2024, 2, 19 + index), activity: TimeEntryActivity.sorted[index % 2]
  )
end
