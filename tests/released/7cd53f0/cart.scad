hinge = [0, 1000, 520];
lamp_size = 150;
module body() difference() {
    translate([-500, -1000, 0]) cube([1000, 2000, 500]);
    translate([-400, -900, 100]) cube([800, 1800, 500]);
}
module lid(open = false)
    translate(hinge) rotate([open ? -70 : 0, 0, 0]) translate([-500, -2000, 0]) cube([1000, 2000, 40]);
module lamp() translate([200, -1100, 200]) cube(lamp_size);
body();
lid();
lamp();
