! Particles with short-range forces: loops that vectorize, and a small function in the middle.
module particles
  implicit none
  integer, parameter :: count = 256
contains
  recursive function repulsion(squared) result(force)
    real(8), intent(in) :: squared
    real(8) :: force
    force = (1 - squared / 4)**2 / (squared + 0.01d0)
  end function

  recursive subroutine push(one, place, speed)
    integer, intent(in) :: one
    real(8), intent(in) :: place(count, 3)
    real(8), intent(inout) :: speed(count, 3)
    real(8) :: squared(count)
    integer :: other
    squared = (place(:, 1) - place(one, 1))**2 + (place(:, 2) - place(one, 2))**2 &
      + (place(:, 3) - place(one, 3))**2
    do other = 1, count
      if (squared(other) < 4) speed(one, :) = speed(one, :) &
        + 1d-4 * repulsion(squared(other)) * (place(one, :) - place(other, :))
    end do
  end subroutine

  recursive function workload(size) bind(c) result(checksum)
    use iso_c_binding
    integer(c_int), value :: size
    integer(c_long) :: checksum
    real(8) :: place(count, 3), speed(count, 3)
    integer :: step, one
    place = reshape([(mod(one * 7919, 1009) / 120d0, one = 1, 3 * count)], [count, 3])
    speed = 0
    do step = 1, 40 * size
      do one = 1, count
        call push(one, place, speed)
      end do
      place = modulo(place + 0.01d0 * speed, 8.4d0)
    end do
    checksum = nint(sum(place), c_long)
  end function
end module
