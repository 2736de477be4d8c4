<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Downhill</name>
    <message numerus="yes">
        <source>The point needs %n coordinate(s).</source>
        <translation>
            <numerusform>The point needs %n coordinate.</numerusform>
            <numerusform>The point needs %n coordinates.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Tried %1, and %n more point(s).</source>
        <translation>
            <numerusform>Tried %1, and %n more point.</numerusform>
            <numerusform>Tried %1, and %n more points.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Outcomes of %1 start(s):</source>
        <translation>
            <numerusform>Outcomes of %1 start:</numerusform>
            <numerusform>Outcomes of %1 starts:</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Row %1 has %n cell(s), but the column count is %2.</source>
        <translation>
            <numerusform>Row %1 has %n cell, but the column count is %2.</numerusform>
            <numerusform>Row %1 has %n cells, but the column count is %2.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>It takes %1 step(s).</source>
        <translation>
            <numerusform>It takes %1 step.</numerusform>
            <numerusform>It takes %1 steps.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>It reaches the goal, but takes %1 step(s).</source>
        <translation>
            <numerusform>It reaches the goal, but takes %1 step.</numerusform>
            <numerusform>It reaches the goal, but takes %1 steps.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 takes %n comma-separated argument(s).</source>
        <translation>
            <numerusform>%1 takes %n comma-separated argument.</numerusform>
            <numerusform>%1 takes %n comma-separated arguments.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The formula has %n variable(s), and the limit is %1.</source>
        <translation>
            <numerusform>The formula has %n variable, and the limit is %1.</numerusform>
            <numerusform>The formula has %n variables, and the limit is %1.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The text has %1 character(s), and the limit is %2.</source>
        <translation>
            <numerusform>The text has %1 character, and the limit is %2.</numerusform>
            <numerusform>The text has %1 characters, and the limit is %2.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The formula is nested too deeply. The limit is %n level(s) of brackets or powers.</source>
        <translation>
            <numerusform>The formula is nested too deeply. The limit is %n level of brackets or powers.</numerusform>
            <numerusform>The formula is nested too deeply. The limit is %n levels of brackets or powers.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Fitted to %1 against %2 (%3 row(s)), by the mean squared loss</source>
        <translation>
            <numerusform>Fitted to %1 against %2 (%3 row), by the mean squared loss</numerusform>
            <numerusform>Fitted to %1 against %2 (%3 rows), by the mean squared loss</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Fitted to %1 against %2 (%3 row(s)), by the mean absolute loss</source>
        <translation>
            <numerusform>Fitted to %1 against %2 (%3 row), by the mean absolute loss</numerusform>
            <numerusform>Fitted to %1 against %2 (%3 rows), by the mean absolute loss</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Fitted to %1 against %2 (%3 row(s)), by the mean logistic loss</source>
        <translation>
            <numerusform>Fitted to %1 against %2 (%3 row), by the mean logistic loss</numerusform>
            <numerusform>Fitted to %1 against %2 (%3 rows), by the mean logistic loss</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The start has %n coordinate(s), but needs one per variable: %1.</source>
        <translation>
            <numerusform>The start has %n coordinate, but needs one per variable: %1.</numerusform>
            <numerusform>The start has %n coordinates, but needs one per variable: %1.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The trajectories would exceed the memory limit of %1 MB. With these runs and variables, use at most %2 step(s).</source>
        <translation>
            <numerusform>The trajectories would exceed the memory limit of %1 MB. With these runs and variables, use at most %2 step.</numerusform>
            <numerusform>The trajectories would exceed the memory limit of %1 MB. With these runs and variables, use at most %2 steps.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Minimum in %1 step(s)</source>
        <translation>
            <numerusform>Minimum in %1 step</numerusform>
            <numerusform>Minimum in %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Maximum in %1 step(s)</source>
        <translation>
            <numerusform>Maximum in %1 step</numerusform>
            <numerusform>Maximum in %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Saddle in %1 step(s)</source>
        <translation>
            <numerusform>Saddle in %1 step</numerusform>
            <numerusform>Saddle in %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Plateau after %1 step(s)</source>
        <translation>
            <numerusform>Plateau after %1 step</numerusform>
            <numerusform>Plateau after %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Stalled after %1 step(s)</source>
        <translation>
            <numerusform>Stalled after %1 step</numerusform>
            <numerusform>Stalled after %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Unfinished after %1 step(s)</source>
        <translation>
            <numerusform>Unfinished after %1 step</numerusform>
            <numerusform>Unfinished after %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Visits the same %n point(s) round %1 for ever.</source>
        <translation>
            <numerusform>Visits the same %n point round %1 for ever.</numerusform>
            <numerusform>Visits the same %n points round %1 for ever.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>No value is set for the parameter(s) %1.</source>
        <translation>
            <numerusform>No value is set for the parameter %1.</numerusform>
            <numerusform>No value is set for the parameters %1.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The data has %1 row(s); the limit is %2.</source>
        <translation>
            <numerusform>The data has %1 row; the limit is %2.</numerusform>
            <numerusform>The data has %1 rows; the limit is %2.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>A title or text can have at most %1 character(s).</source>
        <translation>
            <numerusform>A title or text can have at most %1 character.</numerusform>
            <numerusform>A title or text can have at most %1 characters.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>A lesson can have at most %n page(s).</source>
        <translation>
            <numerusform>A lesson can have at most %n page.</numerusform>
            <numerusform>A lesson can have at most %n pages.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 in %2 step(s)</source>
        <translation>
            <numerusform>%1 in %2 step</numerusform>
            <numerusform>%1 in %2 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Coarse map: %1 start(s)</source>
        <translation>
            <numerusform>Coarse map: %1 start</numerusform>
            <numerusform>Coarse map: %1 starts</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 start(s) so far, refining…</source>
        <translation>
            <numerusform>%1 start so far, refining…</numerusform>
            <numerusform>%1 starts so far, refining…</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 step(s)</source>
        <translation>
            <numerusform>%1 step</numerusform>
            <numerusform>%1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>No rate settles within %1 step(s)</source>
        <translation>
            <numerusform>No rate settles within %1 step</numerusform>
            <numerusform>No rate settles within %1 steps</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 others are as good</source>
        <translation>
            <numerusform>%1 other is as good</numerusform>
            <numerusform>%1 others are as good</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Take at most %1 step(s).</source>
        <translation>
            <numerusform>Take at most %1 step.</numerusform>
            <numerusform>Take at most %1 steps.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>None of %1 random start(s) settled at a maximum</source>
        <translation>
            <numerusform>None of %1 random start settled at a maximum</numerusform>
            <numerusform>None of %1 random starts settled at a maximum</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>None of %1 start(s) settled at a maximum</source>
        <translation>
            <numerusform>None of %1 start settled at a maximum</numerusform>
            <numerusform>None of %1 starts settled at a maximum</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>None of %1 random start(s) settled at a minimum</source>
        <translation>
            <numerusform>None of %1 random start settled at a minimum</numerusform>
            <numerusform>None of %1 random starts settled at a minimum</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>None of %1 start(s) settled at a minimum</source>
        <translation>
            <numerusform>None of %1 start settled at a minimum</numerusform>
            <numerusform>None of %1 starts settled at a minimum</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Best of %1 random start(s): %2 = %3</source>
        <translation>
            <numerusform>Best of %1 random start: %2 = %3</numerusform>
            <numerusform>Best of %1 random starts: %2 = %3</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Best of %1 start(s): %2 = %3</source>
        <translation>
            <numerusform>Best of %1 start: %2 = %3</numerusform>
            <numerusform>Best of %1 starts: %2 = %3</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>It needs roughly %1 more step(s).</source>
        <translation>
            <numerusform>It needs roughly %1 more step.</numerusform>
            <numerusform>It needs roughly %1 more steps.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>A GIF is limited to 10 minutes, so reaching step %1 needs at least %2 step(s) per second.</source>
        <translation>
            <numerusform>A GIF is limited to 10 minutes, so reaching step %1 needs at least %2 step per second.</numerusform>
            <numerusform>A GIF is limited to 10 minutes, so reaching step %1 needs at least %2 steps per second.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 to %2 step(s)</source>
        <translation>
            <numerusform>%1 to %2 step</numerusform>
            <numerusform>%1 to %2 steps</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>downhill::FitPanel</name>
    <message numerus="yes">
        <source>%n point(s) from “%1”</source>
        <translation>
            <numerusform>%n point from “%1”</numerusform>
            <numerusform>%n points from “%1”</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%1 point(s)</source>
        <translation>
            <numerusform>%1 point</numerusform>
            <numerusform>%1 points</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>downhill::ImportDialog</name>
    <message numerus="yes">
        <source>%1 point(s).</source>
        <translation>
            <numerusform>%1 point.</numerusform>
            <numerusform>%1 points.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>downhill::MultiStartMenu</name>
    <message numerus="yes">
        <source>%1 start(s)</source>
        <translation>
            <numerusform>%1 start</numerusform>
            <numerusform>%1 starts</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>downhill::PlaybackBar</name>
    <message numerus="yes">
        <source>%n step(s)/s</source>
        <translation>
            <numerusform>%n step/s</numerusform>
            <numerusform>%n steps/s</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>downhill::TablePanel</name>
    <message numerus="yes">
        <source>Copied %1 row(s).</source>
        <translation>
            <numerusform>Copied %1 row.</numerusform>
            <numerusform>Copied %1 rows.</numerusform>
        </translation>
    </message>
</context>
</TS>
