# The flame graph.

proc frame_share {row} {
    set width [browser::box ".frame\[data-index='$row'\]" width]
    return [expr {round(100.0 * $width / [browser::box .frames width])}]
}

page_test "the flame graph follows the measure, zooms and highlights" {
    browser::visit [sample_page] #flame
    check_equal [lmap row {1 2 3 4} { frame_share $row }] {100 60 20 30}
    choose Width PAPI_L2_DCM
    check_equal [lmap row {1 2 3 4} { frame_share $row }] {100 20 5 75}
    browser::click .frame parse
    check_equal [lmap row {2 3} { frame_share $row }] {100 25}
    browser::press Escape Down Down Enter
    check_equal [frame_share 4] 100
    browser::press Escape / parse
    check_equal [browser::attributes .frame.match data-index] 2
    check_equal [browser::text {#view-flame .toolbar .status}] {Matches: 20.0%}
}

page_test "the flame graph shows a function however narrow it is" {
    write_fan {wide 1000000000 narrow 1000 timeless 0}
    browser::visit [make_page made] #functions/2
    browser::click {.detail a} {In the flame}
    check_match [browser::text .frame.match] ^narrow
    browser::press Escape
    check {[browser::box .frame.match width] >= 3}
    browser::visit page.html #flame/3
    check_match [browser::text .frame.match] ^timeless
}
