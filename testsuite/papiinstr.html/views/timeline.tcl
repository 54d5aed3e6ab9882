# The timeline.

page_test "a trace is binned over time, by function and by thread" {
    copy_sample
    set header timestamp_ns,function,depth,time_ns,PAPI_L2_DCM
    set start 1700000000000000000
    set calls {}
    for {set call 1} {$call <= 20000} {incr call} {
        lappend calls [expr {$start + 1000 * $call}],parse,1,[expr {$call < 20000 ? 100 : 900}],
    }
    write_rows sample/trace-0.csv $header [list {*}$calls $start,main,0,30000000,8]
    write_rows sample/trace-1.csv $header [list $start,$odd,0,5,1 $start,unlisted,0,5,2]
    browser::visit [make_page sample] #timeline
    check_equal [browser::texts {.lane .code}] [list parse $odd main {(all other functions)}]
    check_match [browser::text {.lane .hint}] {^20,000 calls.*peak 66\|1 call }
    browser::press End
    check_match [browser::text {#view-timeline .footer}] "Longest call900 ns.*DCM per call\u2013"
    choose Lanes Threads
    choose Height Longest
    check_match [browser::text {.lane .hint}] {^20,001 calls.*peak 30.0 ms\|2 calls.*peak 5 ns$}
    browser::click {.lane[data-index='1'] .plot}
    set footer [browser::text {#view-timeline .footer}]
    browser::resize 390 780
    browser::visit page.html [browser::value location.hash]
    check_equal [browser::text {#view-timeline .footer}] $footer "restored from the address"
    check_match [browser::text {.lane .hint}] {peak 5 ns$}
    check {[browser::box .plot width] > 300}
}
