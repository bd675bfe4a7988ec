#include "base/shell.h"

#include <gmock/gmock.h>

namespace shipshape::test {
namespace {

TEST(ShellWord, IsQuotedForEachShellOnlyWhereItMustBe) {
    EXPECT_EQ(shell_word("models/tank.glb", Quoting::posix), "models/tank.glb");
    EXPECT_EQ(shell_word("it's $5", Quoting::posix), R"('it'\''s $5')");
    EXPECT_EQ(shell_word(R"(C:\models\tank.glb)", Quoting::windows), R"(C:\models\tank.glb)");
    EXPECT_EQ(shell_word(R"(C:\my models\it's & more.glb)", Quoting::windows), R"("C:\my models\it's & more.glb")");
    EXPECT_EQ(shell_word(R"(my models\)", Quoting::windows), R"("my models\\")");
    EXPECT_EQ(shell_word("it's $5", Quoting::windows), "'it''s $5'");
    EXPECT_EQ(shell_word("", Quoting::windows), R"("")");
}

}  // namespace
}  // namespace shipshape::test
