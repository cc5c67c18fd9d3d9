#include "askwell/formats/faq_report_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <span>

namespace askwell {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>FAQ evaluation</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #8884; text-align: left; }
td { overflow-wrap: anywhere; }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
svg { width: 100%; font-size: 13px; fill: currentColor; }
</style>
<h1>FAQ evaluation</h1>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    if (byte == '&' || byte == '<' || byte == '>') {
      html += fmt::format("&#{};", int{byte});
    } else {
      html += byte;
    }
  }
  return html;
}

/// A row of text cells and then of numbers.
std::string row(std::initializer_list<std::string_view> texts,
                std::initializer_list<std::string> numbers, std::string_view tag = "td") {
  std::string html = "<tr>";
  for (const std::string_view text : texts)
    html += fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
  for (const std::string& number : numbers)
    html += fmt::format("<{0} class=n>{1}</{0}>", tag, number);
  return html + "</tr>\n";
}

std::string percent(double value) { return fmt::format("{:.1f}%", value); }

std::string summary(const FaqReport& report) {
  const Triggering& now = report.at_threshold;
  std::string html = "<table>\n" + row({"Questions in scope"}, {std::to_string(report.in_scope)}) +
                     row({"Questions out of scope"}, {std::to_string(report.out_of_scope)});
  if (report.in_scope != 0) {
    html += row({"Accuracy of the first candidate"}, {percent(report.accuracy)}) +
            row({"Macro F1"}, {percent(report.macro_f1)});
  }
  html += row({"Calibration error"}, {fmt::format("{:.3f}", report.calibration_error)});
  if (report.auroc) html += row({"Rejection AUROC"}, {fmt::format("{:.3f}", *report.auroc)});
  html += row({"Threshold"}, {fmt::format("{:.2f}", now.threshold)});
  if (report.in_scope != 0)
    html += row({"Answered correctly, of those in scope"}, {percent(now.answered_correctly)});
  html += row({"Answered wrongly, of all"}, {percent(now.answered_wrongly)});
  if (report.out_of_scope != 0)
    html += row({"Rejected, of those out of scope"}, {percent(now.rejected_out_of_scope)});
  return html + "</table>\n";
}

std::string chart(const FaqReport& report) {
  constexpr int kTicks = 5;
  double widest = 0;
  for (const Triggering& point : report.curve) widest = std::max(widest, point.answered_wrongly);
  widest = std::max(std::ceil(widest / kTicks), 1.0) * kTicks;
  const auto x = [&](double wrong) { return 60 + 620 * wrong / widest; };
  const auto y = [](double right) { return 350 - 3.3 * right; };

  std::string svg =
      R"(<svg viewBox="0 0 720 410" role="img" aria-label="The answer-triggering curve">)";
  for (int tick = 0; tick <= kTicks; ++tick) {
    const double wrong = widest * tick / kTicks;
    const double right = 100.0 * tick / kTicks;
    svg += fmt::format(
        R"(<path d="M60 {1}H680M{0} 20V350" stroke="#8884"/><text x="{0}" y="370" text-anchor="middle">{2}%</text>)"
        R"(<text x="52" y="{1}" dy="4" text-anchor="end">{3}%</text>)",
        x(wrong), y(right), wrong, right);
  }
  svg +=
      R"(<text x="370" y="398" text-anchor="middle">Accepted and wrong or out of scope, of all questions</text>)"
      R"svg(<text transform="translate(12 185) rotate(-90)" text-anchor="middle">Accepted and correct, of those in scope</text>)svg"
      R"(<polyline fill="none" stroke="#2878c8" stroke-width="2" points=")";
  for (const Triggering& point : report.curve)
    svg += fmt::format("{:.1f},{:.1f} ", x(point.answered_wrongly), y(point.answered_correctly));
  svg += "\"/>\n";
  const auto dot = [&](const Triggering& point, int radius, std::string_view colour) {
    return fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"><title>Threshold {:.2f}: {} correct, {} wrong</title></circle>)",
        x(point.answered_wrongly), y(point.answered_correctly), radius, colour, point.threshold,
        percent(point.answered_correctly), percent(point.answered_wrongly));
  };
  for (std::size_t i = 0; i < report.curve.size(); i += 10)
    svg += dot(report.curve[i], 4, "#2878c8");
  const Triggering& now = report.at_threshold;
  return svg + dot(now, 6, "#d9730d") +
         fmt::format(R"(<text x="{:.1f}" y="{:.1f}">threshold {:.2f}</text></svg>)",
                     std::min(x(now.answered_wrongly) + 8, 620.0),
                     std::min(y(now.answered_correctly) + 22, 340.0), now.threshold);
}

}  // namespace

std::string faq_report_page(const FaqReport& report) {
  constexpr std::size_t kConfusions = 20;
  std::string html = std::string(kHead) + summary(report) + "<h2>Answer triggering</h2>\n" +
                     chart(report) + "\n<table>\n" +
                     row({}, {"Threshold", "Answered correctly", "Answered wrongly"}, "th");
  for (std::size_t i = 0; i < report.curve.size(); i += 10) {
    const Triggering& point = report.curve[i];
    html += row({}, {fmt::format("{:.1f}", point.threshold), percent(point.answered_correctly),
                     percent(point.answered_wrongly)});
  }
  html += "</table>\n<h2>Most confused pairs</h2>\n<table>\n" +
          row({"Expected", "Predicted"}, {"Questions"}, "th");
  for (const Confusion& pair :
       std::span(report.confusions).first(std::min(kConfusions, report.confusions.size()))) {
    html += row({pair.expected, pair.predicted}, {std::to_string(pair.questions)});
  }
  html += "</table>\n<h2>Entries, worst first</h2>\n<table>\n" +
          row({"Entry"}, {"Questions", "Precision", "Recall", "F1"}, "th");
  for (const EntryScores& entry : report.entries) {
    html += row({entry.label}, {std::to_string(entry.questions), percent(entry.precision),
                                percent(entry.recall), percent(entry.f1)});
  }
  return html + "</table>\n</html>\n";
}

}  // namespace askwell
