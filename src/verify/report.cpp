#include <algorithm>
#include <map>
#include <sstream>

#include <pugixml.hpp>

#include "base/problem_json.h"
#include "base/text.h"
#include "formats/manifest.h"
#include "shipshape/verify.h"

namespace shipshape {
namespace {

/// XML can hold neither control characters nor bytes that are not UTF-8.
std::string xml_safe(const std::string& text) {
    std::string safe = printable(from_json_text(json_string(text)).get<std::string>());
    for (const char* forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) safe = replaced(safe, forbidden, "\xEF\xBF\xBD");
    return safe;
}

void add_problem(pugi::xml_node test, const char* element, const Problem& problem) {
    pugi::xml_node node = test.append_child(element);
    node.append_attribute("type") = xml_safe(problem.rule).c_str();
    node.append_attribute("message") = xml_safe(problem.message).c_str();
    node.text() = (xml_safe(problem.file + ": " + problem.message) + "\n  fix: " + xml_safe(problem.remedy)).c_str();
}

pugi::xml_node add_test(pugi::xml_node suite, const std::string& group, const std::string& name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = xml_safe(group.empty() ? "shipshape" : group).c_str();
    test.append_attribute("name") = xml_safe(name).c_str();
    return test;
}

void add_warnings(pugi::xml_node parent, const Problems& warnings) {
    std::string text;
    for (const Problem& warning : warnings)
        text += xml_safe("warning: " + warning.file + ": " + warning.message) + "\n";
    if (!text.empty()) parent.append_child("system-err").text() = text.c_str();
}

}  // namespace

bool passed(const VerifyReport& report) {
    return report.errors.empty() &&
           std::ranges::all_of(report.files, [](const FileVerdict& file) { return file.failures.empty(); });
}

std::string to_json(const VerifyReport& report) {
    OrderedJson files = OrderedJson::array();
    for (const FileVerdict& verdict : report.files) {
        OrderedJson file{{"asset", verdict.asset}, {"file", verdict.file}, {"ok", verdict.failures.empty()}};
        if (!verdict.notices.empty()) file["notices"] = to_json_list(verdict.notices);
        if (verdict.surface_error) file["surfaceError"] = *verdict.surface_error;
        if (verdict.motion_error) file["motionError"] = *verdict.motion_error;
        if (verdict.appearance) file["appearance"] = to_json(*verdict.appearance);
        file["failures"] = to_json_list(verdict.failures);
        file["warnings"] = to_json_list(verdict.warnings);
        files.push_back(std::move(file));
    }
    OrderedJson json{{"ok", passed(report)}, {"notChecked", report.not_checked}};
    if (report.traffic) json.update({{"requests", report.traffic->requests}, {"bytes", report.traffic->bytes}});
    json.update({{"files", std::move(files)},
                 {"errors", to_json_list(report.errors)},
                 {"warnings", to_json_list(report.warnings)}});
    return to_pretty_text(json);
}

std::string to_junit(const VerifyReport& report) {
    pugi::xml_document document;
    pugi::xml_node all = document.append_child("testsuites");
    pugi::xml_node suite = all.append_child("testsuite");
    for (pugi::xml_node node : {all, suite}) {
        node.append_attribute("name") = "shipshape verify";
        node.append_attribute("tests") = report.files.size() + report.errors.size();
        node.append_attribute("failures") =
            std::ranges::count_if(report.files, [](const FileVerdict& file) { return !file.failures.empty(); });
        node.append_attribute("errors") = report.errors.size();
    }
    for (const FileVerdict& verdict : report.files) {
        const pugi::xml_node test = add_test(suite, verdict.asset, verdict.file);
        for (const Problem& failure : verdict.failures) add_problem(test, "failure", failure);
        add_warnings(test, verdict.warnings);
    }
    for (const Problem& error : report.errors) add_problem(add_test(suite, "", error.file), "error", error);
    add_warnings(suite, report.warnings);
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace shipshape
